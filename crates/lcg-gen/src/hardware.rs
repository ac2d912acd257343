//! What makes the values.

use parlcg::{Cpu, Device, Devices, Gpu};

use crate::args::{DeviceArgs, number};
use crate::console;
use crate::failure::{Result, refuse};
use crate::shard::Seat;

pub struct Hardware {
    pub devices: Devices,
    /// The CPU also formats and sums what a GPU has made.
    pub cpu: Cpu,
}

impl Hardware {
    /// The one layout that `args` name.
    pub fn new(args: &DeviceArgs) -> Result<Self> {
        let hardware = Self::named(only_layout(args)?, args)?;
        hardware.devices.note().inspect(|note| console::note(note));
        Ok(hardware)
    }

    pub fn named(layout: &str, args: &DeviceArgs) -> Result<Self> {
        let cpu = args.threads.map_or(Ok(Cpu::new()), |it| Cpu::new().with_threads(it))?;
        // A count may be typed as any whole number may. With a comma, it is a list.
        let count = number::whole::<usize>(layout).ok().filter(|_| !layout.contains(','));
        let layout = count.map_or(layout.into(), |count| count.to_string());
        Ok(Self { devices: layout.parse::<Devices>()?.with_cpu(cpu), cpu })
    }

    /// [`Hardware::new`] for one of the ranks on a node, which makes `values` values. GPUs that
    /// are counted and not named are dealt to the ranks in turn.
    pub fn for_rank(args: &DeviceArgs, seat: Seat, values: u64) -> Result<Self> {
        let layout = only_layout(args)?.trim().to_ascii_lowercase();
        let hardware = Self::new(args)?.on_all_gpus_if_long(values);
        let gpus = hardware.devices.list().len();
        if layout.contains("cuda") || !hardware.has_gpu() {
            return Ok(hardware);
        }
        let each = match layout.as_str() {
            "auto" | "all" => seat.ranks.map_or(1, |ranks| (gpus / ranks).max(1)),
            _ => gpus,
        };
        let present = Gpu::count()?;
        let own = (0..each).map(|it| Device::Gpu((seat.rank % present * each + it) % present));
        let own = Devices::new(own)?.with_cpu(hardware.cpu);
        Ok(Self { devices: if layout == "auto" { own.that_start() } else { own }, ..hardware })
    }

    /// Settles an open choice on the GPUs that work, if `values` repay starting them.
    pub fn preferring_gpus(self, values: u64) -> Self {
        if !self.devices.list().is_empty() {
            return self;
        }
        let Self { devices, cpu } = self.on_all_gpus_if_long(values);
        Self { devices: devices.that_start(), cpu }
    }

    fn on_all_gpus_if_long(self, values: u64) -> Self {
        match self.devices.wants_gpus(values).then(|| "all".parse::<Devices>()) {
            Some(Ok(gpus)) => Self { devices: gpus.with_cpu(self.cpu), ..self },
            _ => self,
        }
    }

    pub fn has_gpu(&self) -> bool {
        self.devices.list().iter().any(|&device| device != Device::Cpu)
    }
}

fn only_layout(args: &DeviceArgs) -> Result<&str> {
    match &args.devices[..] {
        [] => Ok("auto"),
        [layout] => Ok(layout),
        _ => refuse!(
            "only a comparison of layouts repeats --devices: give one list, as in cuda:0,cpu"
        ),
    }
}
