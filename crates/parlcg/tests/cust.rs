//! Filling `cust`'s buffers. This binary starts only where `libcuda.so.1` is found.

use cust::prelude::{Context, Device, DeviceBuffer, StreamFlags};
use parlcg::prelude::*;
use parlcg::{Gpu, Pcg64, Standard, Stream};

#[test]
#[ignore = "needs a GPU"]
fn fills_a_slice_of_a_buffer_on_the_callers_stream() -> Result<(), Box<dyn std::error::Error>> {
    cust::init(cust::CudaFlags::empty())?;
    let _context = Context::new(Device::get_device(0)?)?;
    let queue = cust::stream::Stream::new(StreamFlags::NON_BLOCKING, None)?;
    let mut buffer = DeviceBuffer::from_slice(&vec![-1.0f64; 100_003])?;
    let mut rng = Pcg64::seed_from_u64(42);
    let stream = Stream::new(rng.clone(), Standard::<f64>::new());

    Gpu::open(0)?.fill_cust(&stream, 0, &mut buffer, &queue)?;
    Gpu::open(0)?.fill_cust(&stream, 0, &mut buffer.index(1..2), &queue)?;
    queue.synchronize()?;

    let mut expected: Vec<f64> = (0..buffer.len()).map(|_| rng.draw(&Standard::new())).collect();
    assert_eq!(expected[0], 0.773_956_048_555_963_3); // numpy.random.default_rng(42).random()
    expected[1] = expected[0];
    assert_eq!(buffer.as_host_vec()?, expected);
    Ok(())
}

/// Such memory belongs to a pool, and to no context.
#[test]
#[ignore = "needs a GPU"]
#[allow(unsafe_code)]
fn fills_memory_that_was_allocated_in_stream_order() -> Result<(), Box<dyn std::error::Error>> {
    cust::init(cust::CudaFlags::empty())?;
    let _context = Context::new(Device::get_device(0)?)?;
    let queue = cust::stream::Stream::new(StreamFlags::NON_BLOCKING, None)?;
    // SAFETY: the fill writes every value before one is read, on the same stream.
    let mut buffer = unsafe { DeviceBuffer::<f64>::uninitialized_async(1, &queue) }?;
    let stream = Stream::new(Pcg64::seed_from_u64(42), Standard::<f64>::new());
    Gpu::open(0)?.fill_cust(&stream, 0, &mut buffer, &queue)?;
    queue.synchronize()?;
    assert_eq!(buffer.as_host_vec()?, [0.773_956_048_555_963_3]);
    Ok(())
}
