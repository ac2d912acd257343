//! What each GPU thread does, run on the host for many shapes of launch.

use parlcg::ValueType::{F32, F64, I32, U32, U64};
use parlcg::{Law, Normal, Standard, Uniform};
use parlcg_core::internal::{
    Engine, Family, Kind, Real, Running, Scaled, Shape, Shaped, StaticPieces, Whole128, Window,
    Word, Words,
};
use parlcg_core::with_engine;
use parlcg_kernel::{Fill, Gather, Output, Source, Sums, THREAD_BITS, WARP};
use parlcg_tests::{Case, Subject, around, assert_same, bits, reference, with_stream};

/// The offsets and strides that each launch is tried with.
const WALKS: [(u128, u128); 4] = [(0, 1), ((1 << 64) - 3, 1), (1, 3), (6, 2)];

/// The value at each position of a launch, by the stream's own indexing.
type Expected<'a> = &'a dyn Fn(u128) -> u128;

/// Runs `$check` on the source of each family and walk, for a distribution and its [`Law`].
macro_rules! for_each_source {
    ($check:ident, $value_type:expr, $law:expr, $distribution:expr) => {
        for subject in Subject::of_each_family() {
            let shape = $distribution.shape(subject.rng.f64_unit());
            with_engine!(subject.rng.engine(), engine => {
                for_each_walk(&subject.case($value_type, $law), engine, shape, $check);
            });
        }
    };
}

fn for_each_walk<F: Family, S: Shape>(
    case: &Case,
    engine: &Engine<F>,
    shape: S,
    check: fn(Source<F, S>, Expected, &str),
) {
    let value_at = values_of(case);
    let kind = if case.law == Law::Native { Kind::Native } else { shape.kind() };
    for (offset, stride) in WALKS {
        let (words, start) = Words::new(engine, kind, offset, stride);
        let context = format!("{case} from {offset} by {stride}");
        check(Source { words, start, shape }, &|at| value_at(offset + at * stride), &context);
    }
}

fn values_of(case: &Case) -> Box<dyn Fn(u128) -> u128> {
    with_stream!(case, stream => Box::new(move |index| bits(stream.at(index))))
}

/// Memory that insists on being written once at each position.
struct Memory(Vec<Option<u128>>);

impl Memory {
    fn written(self) -> Vec<u128> {
        self.0.into_iter().map(|value| value.expect("a position was not written")).collect()
    }
}

impl<W: Word> Output<W> for Memory {
    fn store_group(&mut self, position: u64, group: W::Group) {
        assert_eq!(position * u64::from(W::BITS) % 128, 0, "a group is not aligned");
        (position..).zip(group.as_ref()).for_each(|(at, &value)| self.store(at, value));
    }

    fn store(&mut self, position: u64, value: W) {
        let before = self.0[position as usize].replace(value.into());
        assert_eq!(before, None, "position {position} was written twice");
    }
}

fn check_fill<F: Family, S: Shape>(source: Source<F, S>, expected: Expected, context: &str) {
    let expected: Vec<_> = (0..2_100).map(expected).collect();
    let group = Fill::<F, S>::GROUP as usize;
    for threads in [1, 2, 3, 32, 96, 256] {
        let round = group * threads as usize;
        for count in around(&[group, round, round + group, 2 * round, 2_051]) {
            let (fill, ladder) = Fill::new(source, count as u64, threads);
            let mut memory = Memory(vec![None; count]);
            (0..threads).for_each(|thread| fill.run(&ladder, thread, &StaticPieces, &mut memory));
            let context = format_args!("{context}, {count} on {threads} threads");
            assert_same(&memory.written(), &expected[..count], context);
        }
    }
}

#[test]
fn a_fill_writes_each_value_once() {
    for_each_source!(check_fill, U32, Law::Standard, Standard::<u32>::new());
    for_each_source!(check_fill, F64, Law::Normal(0.0, 1.0), Normal::<f64>::standard());
    for_each_source!(check_fill, I32, Law::Integers(-3, 4), Uniform::new(-3, 4).unwrap());
    for_each_source!(check_fill, U64, Law::Integers(1, 99), Uniform::new(1u64, 99).unwrap());

    let wide = Subject::binary(5, 1, 128, 7);
    let parlcg_core::internal::AnyEngine::Binary128(engine) = wide.rng.engine() else { panic!() };
    for_each_walk(&wide.native(), engine, Whole128, check_fill);
}

/// Compares each store as it comes, so that a launch can be larger than memory.
struct Inspector<'a> {
    expected: Expected<'a>,
    positions: Vec<u64>,
}

impl<W: Word> Output<W> for Inspector<'_> {
    fn store_group(&mut self, position: u64, group: W::Group) {
        (position..).zip(group.as_ref()).for_each(|(at, &value)| self.store(at, value));
    }

    fn store(&mut self, position: u64, value: W) {
        assert_eq!(value.into(), (self.expected)(position.into()), "at {position}");
        self.positions.push(position);
    }
}

#[test]
fn the_widest_launch_fills_past_2_to_the_32() {
    fn check<F: Family, S: Shape>(source: Source<F, S>, expected: Expected, _: &str) {
        let (threads, count) = (1 << THREAD_BITS, (1 << 32) + 4 * 177_777 + 3);
        let (fill, ladder) = Fill::new(source, count, threads);
        let mut inspector = Inspector { expected, positions: Vec::new() };
        for thread in [177_776, 177_777, threads - 1] {
            fill.run(&ladder, thread, &StaticPieces, &mut inspector);
        }
        assert_eq!(inspector.positions.iter().max(), Some(&(count - 1)));
        assert_eq!(inspector.positions.len(), 3 * 16_384 + 4 + 3);
    }
    for_each_source!(check, U32, Law::Standard, Standard::<u32>::new());
}

#[test]
fn a_gather_writes_each_identitys_values_once() {
    fn check<F: Family, S: Shape>(source: Source<F, S>, expected: Expected, context: &str) {
        let identities = [7, 0, u64::MAX, 7, 1 << 19, (1 << 20) - 1, 1 << 40];
        for width in [1, 2, 3, 31, 32, 33, 100, 257] {
            let row = |&id: &u64| (0..width).map(move |at| u128::from(id) * width + at);
            let expected: Vec<_> = identities.iter().flat_map(row).map(expected).collect();
            for threads in [1, 5, 32, 256] {
                let (gather, ladder) = Gather::new(source, 7, width as u64, threads);
                let mut memory = Memory(vec![None; expected.len()]);
                for thread in 0..threads {
                    let identity = |entry| identities[entry as usize];
                    gather
                        .run(&ladder, thread, &StaticPieces, identity, |at, x| memory.store(at, x));
                }
                let context = format_args!("{context}, {width} wide on {threads} threads");
                assert_same(&memory.written(), &expected, context);
            }
        }
    }
    for_each_source!(check, U32, Law::Standard, Standard::<u32>::new());
    for_each_source!(check, F64, Law::Normal(0.0, 1.0), Normal::<f64>::standard());
}

fn check_sums<F: Family, T: Real>(source: Source<F, Scaled<T>>, expected: Expected, context: &str) {
    let value = |at| T::from_word(Word::from_low(expected(at))).to_f64();
    let (values, bound): (Vec<_>, _) = ((0..5_000).map(value).collect(), source.shape.bound());
    let window = Window::holding(bound).unwrap();
    for (terms, total) in [(1, 70), (3, 200), (63, 700), (64, 640), (130, 1_301), (2_049, 5_000)] {
        let chunks = values[..total].chunks(terms);
        let expected: Vec<_> = chunks.map(|terms| reference::windowed_sum(terms, bound)).collect();
        for threads in [WARP, 3 * WARP, 8 * WARP] {
            let (sums, ladder) = Sums::new(source, window, terms as u32, total as u64, threads);
            let mut quanta = vec![0; expected.len()];
            let calls_of = |thread| {
                let mut calls = 0;
                sums.run(&ladder, thread, &StaticPieces, |sum, share| {
                    quanta.get_mut(sum as usize).into_iter().for_each(|total| *total += share);
                    calls += 1;
                });
                calls
            };
            let calls: Vec<u32> = (0..threads).map(calls_of).collect();
            let context = format_args!("{context}, {terms} terms on {threads} threads");
            let together = |warp: &[u32]| warp.iter().all(|&calls| calls == warp[0]);
            assert!(calls.chunks(WARP as usize).all(together), "{context}: a warp diverges");
            let found: Vec<_> = quanta.into_iter().map(|total| window.round(total)).collect();
            assert_same(&found, &expected, context);
        }
    }
}

#[test]
fn the_shares_of_a_sum_add_up_to_it() {
    for_each_source!(check_sums, F32, Law::Standard, Standard::<f32>::new());
    for_each_source!(check_sums, F64, Law::Normal(0.0, 1.0), Normal::<f64>::standard());
}
