//! Filling memory that the caller owns, on a CUDA stream that another library made.

use std::sync::{Arc, LazyLock};

use cudarc::driver::sys::{CUdevice_attribute, CUgraphInstantiate_flags, CUstreamCaptureMode};
use cudarc::driver::{CudaContext, CudaStream};
use parlcg::{DeviceBuffer, Stream, Value};
use parlcg_tests::jobs::{self, FAR, halves};
use parlcg_tests::{Case, around, assert_refused, assert_same, serial, with_stream};

use crate::gpu;

/// The values on either side of a fill, which it must leave alone.
const GUARDS: usize = 64;

static CONTEXT: LazyLock<Arc<CudaContext>> = LazyLock::new(|| CudaContext::new(0).unwrap());

fn guards<T: Value>(count: usize) -> Vec<T> {
    vec![bytemuck::pod_read_unaligned(&[0xA5; 16][..size_of::<T>()]); count]
}

/// A buffer full of guards.
fn guarded<T: Value>(count: usize) -> DeviceBuffer<T> {
    let buffer = gpu().upload(&guards(count)).unwrap();
    gpu().synchronize().unwrap();
    buffer
}

/// Queues the filling of `buffer`, but for `before` values at its start and [`GUARDS`] at its end.
fn fill_within<T: Value>(
    queue: &CudaStream,
    (stream, first): (&Stream<T>, u128),
    buffer: &DeviceBuffer<T>,
    before: usize,
) {
    let address = buffer.address() + (before * size_of::<T>()) as u64;
    let count = buffer.len() - before - GUARDS;
    // SAFETY: the values lie within the buffer, and each caller waits for the queue before reading.
    unsafe { gpu().fill_raw(stream, first, address, count, queue.cu_stream().cast()) }.unwrap();
}

/// Fills each count of values at each distance past a 16-byte boundary, between guards.
fn assert_guarded_fills<T: Value>(stream: &Stream<T>, first: u128, counts: &[usize], skews: usize) {
    let queue = CONTEXT.new_stream().unwrap();
    let values = serial(stream, first, counts[counts.len() - 1]);
    for &count in counts {
        for before in GUARDS..GUARDS + skews {
            let buffer = guarded(before + count + GUARDS);
            fill_within(&queue, (stream, first), &buffer, before);
            queue.synchronize().unwrap();
            let expected = [&guards(before), &values[..count], &guards(GUARDS)].concat();
            let context = format_args!("{stream:?}, {count} from {first} after {before} guards");
            assert_same(&buffer.to_vec().unwrap(), &expected, context);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn counts_around_a_group_a_warp_and_a_block_fill_exactly_at_any_alignment() {
    for case in Case::sample() {
        let group = 16 / case.value_type.size();
        let counts = around(&[1, 2, 32, 256, 257, 512].map(|threads| threads * group));
        for first in [0, FAR] {
            with_stream!(case, stream => assert_guarded_fills(&stream, first, &counts, group));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn counts_around_a_whole_grid_fill_exactly() {
    let attribute = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
    let multiprocessors = CONTEXT.attribute(attribute).unwrap() as usize;
    for case in &Case::sample()[..4] {
        let group = 16 / case.value_type.size();
        // A multiprocessor runs up to 2048 threads. The kernel changes at 2^17 and 2^23 values.
        let grids = [256, 512, 1_024, 2_048, 4_096].map(|it| it * multiprocessors * group);
        let counts = around(&[&grids[..], &[1 << 17, 1 << 23]].concat());
        with_stream!(case, stream => assert_guarded_fills(&stream, 0, &counts, 1));
    }
}

/// CUDA refuses to capture a wait, and work on any other stream would run at once.
#[test]
#[ignore = "needs a GPU"]
fn a_fill_only_queues_work_on_the_callers_stream() {
    let (stream, queue) = (halves(), CONTEXT.new_stream().unwrap());
    let buffer = guarded(1 + 5_000 + GUARDS);
    gpu().prepare(&stream).unwrap();

    queue.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL).unwrap();
    fill_within(&queue, (&stream, 0), &buffer, 1);
    let graph = queue.end_capture(CUgraphInstantiate_flags(0)).unwrap().unwrap();
    assert_same(&buffer.to_vec().unwrap(), &guards::<u32>(buffer.len()), "before the launch");

    graph.launch().unwrap();
    queue.synchronize().unwrap();
    assert_same(&buffer.to_vec().unwrap()[1..=5_000], &serial(&stream, 0, 5_000), "after it");
}

#[test]
#[ignore = "needs a GPU"]
fn a_graph_holds_only_streams() {
    let (queue, buffer) = (CONTEXT.new_stream().unwrap(), guarded::<f64>(4));
    gpu().prepare(&halves()).unwrap();
    queue.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL).unwrap();
    // SAFETY: the stream is being captured, and the buffer has room.
    unsafe { jobs::a_graph_holds_only_streams(&gpu(), buffer.address(), queue.cu_stream().cast()) };
    let flags = CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    assert!(queue.end_capture(flags).unwrap().is_some(), "a refusal must not spoil the capture");
}

#[test]
#[ignore = "needs a GPU"]
fn memory_of_a_context_that_is_not_primary_is_refused() {
    use cudarc::driver::sys;

    let (gpu, mut context, mut address) = (gpu(), std::ptr::null_mut(), 0);
    // SAFETY: the new context is current for the allocation, and is destroyed with it at the end.
    unsafe {
        sys::cuCtxCreate_v3(&raw mut context, std::ptr::null_mut(), 0, 0, 0).result().unwrap();
        sys::cuMemAlloc_v2(&raw mut address, 32).result().unwrap();
        jobs::memory_of_another_context_is_refused(&gpu, address);
        sys::cuCtxDestroy_v2(context).result().unwrap();
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_address_that_splits_a_value_is_refused() {
    let buffer = guarded::<u32>(8);
    // SAFETY: one value there would lie within the buffer.
    let result =
        unsafe { gpu().fill_raw(&halves(), 0, buffer.address() + 2, 1, std::ptr::null_mut()) };
    assert_refused(result, "not aligned for values of 4 bytes");
}

/// The 16 GiB stay on the GPU, and windows of them are read back.
#[test]
#[ignore = "needs a GPU"]
fn a_huge_fill_passes_2_to_the_32_values() {
    const WINDOW: usize = 1 << 20;
    let (stream, count) = (halves(), (1 << 32) + 3 * WINDOW + 3);
    let mut buffer = gpu().alloc(count).unwrap();
    gpu().fill(&stream, 1, &mut buffer).unwrap();
    gpu().synchronize().unwrap();
    CONTEXT.bind_to_thread().unwrap();
    let boundaries = (1..=64).map(|part| (part << 26) - WINDOW / 2);
    for start in boundaries.chain([0, 1 << 32, count - WINDOW]) {
        let (mut window, address) = (vec![0u32; WINDOW], buffer.address() + 4 * start as u64);
        // SAFETY: the window lies within the buffer, and the fill has ended.
        unsafe { cudarc::driver::result::memcpy_dtoh_sync(&mut window, address) }.unwrap();
        let expected = serial(&stream, 1 + start as u128, WINDOW);
        assert_same(&window, &expected, format_args!("the window at {start}"));
    }
}
