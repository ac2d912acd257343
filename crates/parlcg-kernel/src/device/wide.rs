//! A product of 128 bits, in fewer instructions than the compiler finds.

use core::arch::asm;

/// `a·x + c`, modulo 2^128.
///
/// The driver joins each pair of a low and a high half into one wide multiplication, which also adds
/// and carries. The two products that straddle the words are added last.
#[inline(always)]
pub fn mul_add(a: u128, x: u128, c: u128) -> u128 {
    let limbs = |it: u128| [it as u32, (it >> 32) as u32, (it >> 64) as u32, (it >> 96) as u32];
    let ([a0, a1, a2, a3], [x0, x1, x2, x3]) = (limbs(a), limbs(x));
    let [mut c0, mut c1, mut c2, mut c3] = limbs(c);
    // SAFETY: this only computes.
    unsafe {
        asm!(
            "{{ .reg .b32 odd1, odd2;",
            "mad.lo.cc.u32 {c0}, {a0}, {x0}, {c0}; madc.hi.cc.u32 {c1}, {a0}, {x0}, {c1};",
            "madc.lo.cc.u32 {c2}, {a0}, {x2}, {c2}; madc.hi.u32 {c3}, {a0}, {x2}, {c3};",
            "mad.lo.cc.u32 {c2}, {a1}, {x1}, {c2}; madc.hi.u32 {c3}, {a1}, {x1}, {c3};",
            "mad.lo.cc.u32 {c2}, {a2}, {x0}, {c2}; madc.hi.u32 {c3}, {a2}, {x0}, {c3};",
            "mul.lo.u32 odd1, {a0}, {x1}; mul.hi.u32 odd2, {a0}, {x1};",
            "mad.lo.cc.u32 odd1, {a1}, {x0}, odd1; madc.hi.cc.u32 odd2, {a1}, {x0}, odd2;",
            "madc.lo.u32 {c3}, {a0}, {x3}, {c3};",
            "mad.lo.u32 {c3}, {a1}, {x2}, {c3}; mad.lo.u32 {c3}, {a2}, {x1}, {c3};",
            "add.cc.u32 {c1}, {c1}, odd1; addc.cc.u32 {c2}, {c2}, odd2;",
            "madc.lo.u32 {c3}, {a3}, {x0}, {c3}; }}",
            a0 = in(reg32) a0, a1 = in(reg32) a1, a2 = in(reg32) a2, a3 = in(reg32) a3,
            x0 = in(reg32) x0, x1 = in(reg32) x1, x2 = in(reg32) x2, x3 = in(reg32) x3,
            c0 = inout(reg32) c0, c1 = inout(reg32) c1, c2 = inout(reg32) c2, c3 = inout(reg32) c3,
            options(pure, nomem, nostack),
        );
    }
    u128::from(c0) | u128::from(c1) << 32 | u128::from(c2) << 64 | u128::from(c3) << 96
}
