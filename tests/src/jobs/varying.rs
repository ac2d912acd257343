//! Values with parameters of their own.

use parlcg::Draw;
use parlcg::internal::with_value_type;
use parlcg::{
    AnyStream, Devices, Gpu, Ids, Items, Key, Normal, PerValue, Poisson, Value, ValueType, Varying,
};
use parlcg_core::internal::{Number, Row};

use super::FAR;
use crate::{Example, Subject, assert_refused, assert_same};

const COUNT: usize = 301;

/// Where a test's calls are made.
#[derive(Clone, Copy)]
enum Site<'a> {
    Host(&'a Devices),
    Gpu(&'a Gpu),
}

impl Site<'_> {
    /// Fills `out` from `rng`, or draws it from `items`.
    fn make<T: Value>(
        self,
        (rng, items): (impl Draw, Option<&mut Items>),
        varying: &Varying,
        out: &mut [T],
    ) -> parlcg::Result<()> {
        match (self, items) {
            (Self::Host(devices), None) => devices.fill_varying(rng, FAR, varying, out),
            (Self::Host(devices), Some(items)) => devices.draw_varying(items, varying, out),
            (Self::Gpu(gpu), items) => {
                let mut buffer = gpu.upload(out)?;
                let result = match items {
                    None => gpu.fill_varying(rng, FAR, varying, &mut buffer),
                    Some(items) => gpu.draw_varying(items, varying, &mut buffer),
                };
                out.copy_from_slice(&buffer.to_vec()?);
                result
            }
        }
    }
}

/// One parameter of each value, in whichever type holds them all.
enum Elements {
    Real(Vec<f64>),
    Signed(Vec<i64>),
    Beyond(i128),
}

impl Elements {
    fn of(numbers: &[Number]) -> Self {
        let Number::Whole(first) = numbers[0] else {
            return Self::Real(numbers.iter().map(|it| it.float().unwrap()).collect());
        };
        let signed =
            |it: &Number| if let Number::Whole(it) = *it { it.try_into().ok() } else { None };
        numbers.iter().map(signed).collect::<Option<_>>().map_or(Self::Beyond(first), Self::Signed)
    }

    fn given(&self) -> PerValue<'_> {
        match self {
            Self::Real(elements) => elements.into(),
            Self::Signed(elements) => elements.into(),
            Self::Beyond(number) => (*number).into(),
        }
    }
}

/// The values take the parameters of `examples` in turn.
fn assert_varies<T: Value>(site: Site, subject: &Subject, name: &str, examples: &[&Example]) {
    let numbers = |position: usize| match examples[position % examples.len()] {
        Example::Listed { numbers, .. } => numbers,
        Example::Native => unreachable!(),
    };
    let column = |it: usize| Elements::of(&Vec::from_iter((0..COUNT).map(|at| numbers(at)[it])));
    let columns = Vec::from_iter((0..numbers(0).len()).map(column));
    let varying = Varying::new(name, columns.iter().map(Elements::given)).unwrap();

    let scalar = |it: &&Example| subject.case(T::TYPE, (*it).clone()).expected(FAR, COUNT);
    let scalars = Vec::from_iter(examples.iter().map(scalar));
    let expected = Vec::from_iter((0..COUNT).map(|at| scalars[at % examples.len()][at]));
    let mut values = [T::default(); COUNT];
    site.make((subject.rng.clone(), None), &varying, &mut values).unwrap();
    assert_same(&values, &expected, format_args!("{name} {} from {}", T::TYPE, subject.name()));

    let key = Key::new(3);
    let first_draw = |id: usize| {
        let distribution = examples[id % examples.len()].distribution().unwrap();
        let stream = AnyStream::new(key.item(id as u64), &distribution, T::TYPE).unwrap();
        stream.typed::<T>().unwrap().at(0)
    };
    let items = &mut Items::new(key, 0..COUNT as u64);
    site.make((key.item(0), Some(items)), &varying, &mut values).unwrap();
    assert_same(
        &values,
        &Vec::from_iter((0..COUNT).map(first_draw)),
        format_args!("{name} of items"),
    );
}

fn assert_all_vary(site: Site) {
    let subjects = Subject::of_each_family();
    let mut subjects = subjects.iter().cycle();
    let can_vary = |it: &(Row, _)| !matches!(it.0, Row::Categorical | Row::Permutation);
    for (row, wanted) in Row::all_signatures().filter(can_vary) {
        let all = Example::of_row(row);
        for &value_type in row.value_types() {
            let fits = |it: &&(ValueType, Example)| {
                it.0 == value_type
                    && matches!(it.1, Example::Listed { signature, .. } if signature.name == wanted.name)
            };
            let examples = Vec::from_iter(all.iter().filter(fits).map(|it| &it.1));
            let subject = subjects.next().unwrap();
            with_value_type!(value_type, T => assert_varies::<T>(site, subject, wanted.name, &examples));
        }
    }
}

/// The first bad element is named, nothing is written, and the items stay where they were.
fn assert_refuses(site: Site) {
    let (key, mut means) = (Key::new(1), vec![3.0; 600_000]);
    let (mut items, mut out) = (Items::new(key, 0..means.len() as u64), vec![-1i32; means.len()]);
    for (position, mean, words) in [
        (599_999, 3e9, "at index 599999, some counts could overflow i32"),
        (300_001, f64::NAN, "at index 300001, the mean is NaN"),
        (0, -1.0, "at index 0, the mean is -1.0"),
    ] {
        means[position] = mean;
        let poisson = Varying::new("poisson", [&means]).unwrap();
        assert_refused(site.make((key.item(0), Some(&mut items)), &poisson, &mut out), words);
        assert!(items.steps_taken() == 0 && out.iter().all(|&it| it == -1));
    }
    let refused = |name, given: &[PerValue], words| {
        let varying = Varying::new(name, given.iter().copied()).unwrap();
        assert_refused(site.make((key.item(0), None), &varying, &mut [0i64; 2]), words);
    };
    refused("poisson", &[means[..3].into()], "mean has 3 elements, but there are 2 values");
    refused("binomial", &[means[..2].into(), 0.5.into()], "n holds floats, but must hold integers");
    refused("binomial", &[[3i64, -1][..].into(), 0.5.into()], "at index 1, n is -1");
    refused("binomial", &[[3, u64::MAX][..].into(), 0.0.into()], "at index 1, some counts");
    refused("categorical", &[means[..2].into()], "no parameters that can vary");
    refused("normal", &[], "normal gives f32 or f64, not i64");
}

/// In every distribution and type.
pub fn an_array_gives_what_each_scalar_does(layouts: &[Devices]) {
    for devices in layouts {
        assert_all_vary(Site::Host(devices));
        assert_refuses(Site::Host(devices));
    }
}

/// Rows of one value take their words in the sampler's kernel, where those of a long range leap.
fn assert_rows_vary(gpu: &Gpu, (ids, listed): (Ids, &[u64]), width: usize) {
    let (key, means) = (Key::new(8), Vec::from_iter((0..listed.len() * width).map(|it| it as f64)));
    let row = |(&id, means): (&u64, &[f64])| {
        let mut rng = key.item(id);
        Vec::from_iter(means.iter().map(|&mean| rng.draw(&Normal::new(mean, 2.0).unwrap())))
    };
    let expected = Vec::from_iter(listed.iter().zip(means.chunks(width)).flat_map(row));
    let normal = Varying::new("normal", [PerValue::from(&means), 2.0.into()]).unwrap();
    let mut out = gpu.alloc::<f64>(means.len()).unwrap();
    gpu.draw_varying(&mut Items::new(key, ids), &normal, &mut out).unwrap();
    assert_same(&out.to_vec().unwrap(), &expected, format_args!("rows of {width}"));
}

/// The long one gives each warp several tiles to sort, in which both methods are mixed.
pub fn parameters_vary_in_a_gpus_memory(gpu: &Gpu) {
    assert_all_vary(Site::Gpu(gpu));
    assert_refuses(Site::Gpu(gpu));
    for (count, width) in [(1_100_001, 1), (1_001, 3)] {
        let falling = Vec::from_iter((0..count).map(|it| u64::MAX - 3 * it));
        let ids = [Ids::stepped(u64::MAX, -3, count).unwrap(), (&falling).into()];
        ids.into_iter().for_each(|ids| assert_rows_vary(gpu, (ids, &falling), width));
    }

    let (key, count) = (Key::new(5), 9_000_001);
    let means = Vec::from_iter((0..count).map(|it| (it % 37) as f64));
    let (on_gpu, mut out) = (gpu.upload(&means).unwrap(), gpu.alloc::<i64>(means.len()).unwrap());
    let poisson = Varying::new("poisson", [&on_gpu]).unwrap();
    gpu.draw_varying(&mut Items::new(key, 0..count), &poisson, &mut out).unwrap();
    let draw = |(id, &mean)| key.item(id).draw(&Poisson::<i64>::new(mean).unwrap());
    assert_same(&out.to_vec().unwrap(), &Vec::from_iter((0..).zip(&means).map(draw)), "many means");
    let on_host =
        Devices::default().fill_varying(key.item(0), 0, &poisson, &mut vec![0i64; means.len()]);
    assert_refused(on_host, "the parameters are on a GPU");

    let gamma = Varying::new("gamma", [&on_gpu]).unwrap();
    let (mut out, mut expected) = (gpu.alloc::<f64>(means.len()).unwrap(), vec![0.0; means.len()]);
    gpu.fill_varying(key.item(0), 0, &gamma, &mut out).unwrap();
    let gamma = Varying::new("gamma", [&means]).unwrap();
    Devices::default().fill_varying(key.item(0), 0, &gamma, &mut expected).unwrap();
    assert_same(&out.to_vec().unwrap(), &expected, "with the normal's table staged");
}
