#pragma once

// The instructions whose results are compared with the card's, as lists that apply a macro to
// each. Inputs are a, b and c (32 bits), A, B and C (64 bits) and ah, bh and ch (16 bits); the
// result goes to d, D or dh; p is a spare predicate. `a` is the same across a warp.

// clang-format off
#define ROUNDED(X, op, rest) X(op ".rn" rest) X(op ".rz" rest) X(op ".rm" rest) X(op ".rp" rest)
#define TO_WHOLE(X, rest) \
  X("cvt.rni" rest) X("cvt.rzi" rest) X("cvt.rmi" rest) X("cvt.rpi" rest)
#define COMPARED(X, how, rest) X("setp." how rest "; selp.b32 d, 1, 0, p")
#define FLOAT_COMPARISONS(X, rest) \
  COMPARED(X, "eq", rest) COMPARED(X, "ne", rest) COMPARED(X, "lt", rest) COMPARED(X, "ge", rest) \
  COMPARED(X, "equ", rest) COMPARED(X, "neu", rest) COMPARED(X, "leu", rest) \
  COMPARED(X, "gtu", rest) COMPARED(X, "num", rest) COMPARED(X, "nan", rest)
#define BOTH_SIGNS(X, op, rest) X(op ".s" rest) X(op ".u" rest)
#define SHUFFLED(X, mode, limits) \
  X("shfl.sync." mode ".b32 d|p, b, a, " limits ", -1; selp.b64 D, 0x100000000, 0, p")
// Division by zero has no specified result.
#define DIVIDED(X, op) \
  BOTH_SIGNS(X, "setp.eq.b32 p, b, 0; selp.b32 b, 1, b, p; " op, "32 d, a, b") \
  BOTH_SIGNS(X, "setp.eq.b64 p, B, 0; selp.b64 B, 1, B, p; " op, "64 D, A, B")

#define INTEGER_INSTRUCTIONS(X) \
  X("add.sat.s32 d, a, b") X("sub.sat.s32 d, a, b") X("add.s16 dh, ah, bh") \
  X("add.cc.u32 d, a, b; addc.u32 d, c, 0") X("sub.cc.u32 d, a, b; subc.u32 d, c, 0") \
  X("add.cc.u64 D, A, B; addc.u64 D, C, 0") X("mad.lo.cc.u32 d, a, b, c; madc.hi.u32 d, a, b, c") \
  BOTH_SIGNS(X, "mul.hi", "32 d, a, b") BOTH_SIGNS(X, "mul.hi", "64 D, A, B") \
  BOTH_SIGNS(X, "mul.wide", "32 D, a, b") BOTH_SIGNS(X, "mul.wide", "16 d, ah, bh") \
  BOTH_SIGNS(X, "mad.hi", "32 d, a, b, c") BOTH_SIGNS(X, "mad.wide", "32 D, a, b, C") \
  BOTH_SIGNS(X, "mul24.lo", "32 d, a, b") BOTH_SIGNS(X, "sad", "32 d, a, b, c") \
  DIVIDED(X, "div") DIVIDED(X, "rem") X("abs.s32 d, b") X("abs.s64 D, B") X("neg.s16 dh, bh") \
  BOTH_SIGNS(X, "min", "16 dh, ah, bh") BOTH_SIGNS(X, "max", "32 d, a, b") \
  BOTH_SIGNS(X, "min", "64 D, A, B") \
  X("shl.b16 dh, ah, b") X("shl.b32 d, a, b") X("shl.b64 D, A, b") \
  BOTH_SIGNS(X, "shr", "16 dh, ah, b") BOTH_SIGNS(X, "shr", "32 d, a, b") \
  BOTH_SIGNS(X, "shr", "64 D, A, b") \
  X("shf.l.wrap.b32 d, a, c, b") X("shf.l.clamp.b32 d, a, c, b") \
  X("shf.r.wrap.b32 d, a, c, b") X("shf.r.clamp.b32 d, a, c, b") \
  X("popc.b32 d, b") X("popc.b64 d, B") X("clz.b32 d, b") X("clz.b64 d, B") \
  X("brev.b32 d, b") X("brev.b64 D, B") BOTH_SIGNS(X, "bfind", "32 d, b") \
  BOTH_SIGNS(X, "bfind", "64 d, B") BOTH_SIGNS(X, "bfind.shiftamt", "32 d, b") \
  BOTH_SIGNS(X, "bfe", "32 d, c, a, b") X("bfi.b32 d, c, 0x12345678, a, b") \
  BOTH_SIGNS(X, "and.b32 a, a, 255; and.b32 b, b, 255; bfe", "64 D, C, a, b") \
  X("prmt.b32 d, a, c, b") X("lop3.b32 d, a, b, c, 0x6a") X("cnot.b32 d, b") \
  X("dp4a.s32.s32 d, a, b, c") X("dp4a.u32.u32 d, a, b, c") \
  X("bmsk.clamp.b32 d, a, b") X("and.b32 a, a, 31; fns.b32 d, b, a, 2") \
  COMPARED(X, "lt", ".s16 p, ah, bh") COMPARED(X, "lt", ".u32 p, a, b") \
  COMPARED(X, "ge", ".s64 p, A, B") X("set.gt.u32.s32 d, a, b") X("slct.b32.s32 d, a, c, b") \
  X("cvt.s32.s8 d, b") X("cvt.u32.u8 d, b") X("cvt.s64.s16 D, bh") X("cvt.u64.s32 D, b") \
  X("cvt.s64.u32 D, b") X("cvt.sat.s8.s32 d, b") X("cvt.sat.u16.s32 dh, b") \
  X("cvt.sat.s32.u64 d, B") \
  ROUNDED(X, "cvt", ".f32.s32 d, b") ROUNDED(X, "cvt", ".f32.u32 d, b") \
  ROUNDED(X, "cvt", ".f32.u64 d, B") ROUNDED(X, "cvt", ".f64.s64 D, B") \
  SHUFFLED(X, "up", "0") SHUFFLED(X, "up", "0x1800") SHUFFLED(X, "up", "0x1f00") \
  SHUFFLED(X, "down", "0x1f") SHUFFLED(X, "down", "0x101f") SHUFFLED(X, "down", "0x1e1f") \
  SHUFFLED(X, "bfly", "0x1f") SHUFFLED(X, "bfly", "0x181f") \
  SHUFFLED(X, "idx", "0x1f") SHUFFLED(X, "idx", "0x1c1f") SHUFFLED(X, "idx", "0x0f") \
  X("setp.lt.s32 p, a, b; vote.sync.ballot.b32 d, !p, -1") \
  X("setp.lt.u32 p, b, a; vote.sync.uni.pred p, p, -1; selp.b32 d, 1, 0, p") \
  X("and.b32 b, a, b; match.any.sync.b32 d, b, -1") \
  X("and.b64 B, A, B; match.all.sync.b64 d, B, -1")

#define FLOAT_INSTRUCTIONS(X) \
  ROUNDED(X, "add", ".f32 d, a, b") ROUNDED(X, "mul", ".f32 d, a, b") \
  ROUNDED(X, "fma", ".f32 d, a, b, c") ROUNDED(X, "div", ".f32 d, a, b") \
  ROUNDED(X, "sqrt", ".f32 d, b") ROUNDED(X, "rcp", ".f32 d, b") \
  X("sub.rn.f32 d, a, b") X("add.rn.ftz.f32 d, a, b") X("mul.rn.ftz.f32 d, a, b") \
  X("add.rn.sat.f32 d, a, b") X("fma.rn.ftz.sat.f32 d, a, b, c") \
  X("min.f32 d, a, b") X("max.f32 d, a, b") X("max.ftz.f32 d, a, b") \
  X("abs.f32 d, b") X("neg.f32 d, b") X("copysign.f32 d, a, b") \
  FLOAT_COMPARISONS(X, ".f32 p, a, b") COMPARED(X, "eq", ".ftz.f32 p, a, b") \
  X("set.lt.f32.f32 d, a, b") X("testp.finite.f32 p, b; selp.b32 d, 1, 0, p") \
  TO_WHOLE(X, ".f32.f32 d, b") TO_WHOLE(X, ".s32.f32 d, b") TO_WHOLE(X, ".u32.f32 d, b") \
  X("cvt.rzi.s64.f32 D, b") X("cvt.rzi.u64.f32 D, b") X("cvt.rzi.s16.f32 dh, b") \
  X("cvt.sat.f32.f32 d, b") X("cvt.f64.f32 D, b") ROUNDED(X, "cvt", ".f16.f32 dh, b") \
  X("cvt.rn.f16.f32 bh, b; cvt.f32.f16 d, bh") \
  X("cvt.rn.f16.f32 ah, a; cvt.rn.f16.f32 bh, b; add.f16 dh, ah, bh") \
  X("mul.f16x2 d, a, b") X("fma.rn.f16x2 d, a, b, c")

#define DOUBLE_INSTRUCTIONS(X) \
  ROUNDED(X, "add", ".f64 D, A, B") ROUNDED(X, "mul", ".f64 D, A, B") \
  ROUNDED(X, "fma", ".f64 D, A, B, C") ROUNDED(X, "div", ".f64 D, A, B") \
  ROUNDED(X, "sqrt", ".f64 D, B") X("rcp.rn.f64 D, B") X("sub.rn.f64 D, A, B") \
  X("min.f64 D, A, B") X("max.f64 D, A, B") X("abs.f64 D, B") X("neg.f64 D, B") \
  X("copysign.f64 D, A, B") FLOAT_COMPARISONS(X, ".f64 p, A, B") \
  TO_WHOLE(X, ".f64.f64 D, B") TO_WHOLE(X, ".s32.f64 d, B") TO_WHOLE(X, ".s64.f64 D, B") \
  X("cvt.rzi.u32.f64 d, B") X("cvt.rzi.u64.f64 D, B") ROUNDED(X, "cvt", ".f32.f64 d, B")

#define SM_80_INSTRUCTIONS(X) \
  X("min.NaN.f32 d, a, b") X("max.NaN.f32 d, a, b") X("cvt.rn.bf16.f32 dh, b") \
  X("cvt.rn.f16x2.f32 d, a, b") X("xor.b32 b, a, b; redux.sync.add.s32 d, b, -1") \
  BOTH_SIGNS(X, "xor.b32 b, a, b; redux.sync.max", "32 d, b, -1") \
  X("and.b32 b, a, b; redux.sync.xor.b32 d, b, -1")

#define SM_90_INSTRUCTIONS(X) \
  X("max.relu.s32 d, a, b") X("min.relu.s32 d, a, b") X("max.relu.s16x2 d, a, b") \
  BOTH_SIGNS(X, "add", "16x2 d, a, b") BOTH_SIGNS(X, "max", "16x2 d, a, b") \
  BOTH_SIGNS(X, "min", "16x2 d, a, b")
// clang-format on
