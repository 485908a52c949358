#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "detail/rows_launch.cuh"

namespace warploops {
namespace detail::rows {

/// The caller's transform and operator, in the form that the kernels take.
template <class Value, class Offset, class Result, class Transform, class Operator>
struct CallersReduction {
  using Partial = Result;
  static constexpr bool wants_position = std::is_invocable_v<const Transform&, Value, Offset>;

  Transform transform;
  Operator op;
  Result identity_value;

  __device__ Result identity() const { return identity_value; }
  __device__ Result partial(Value value, [[maybe_unused]] Offset position) const {
    if constexpr (wants_position) {
      return transform(value, position);
    } else {
      return transform(value);
    }
  }
  __device__ Result combine(Result left, Result right) const { return op(left, right); }
  __device__ Result result(Result partial, Offset, Offset) const { return partial; }
};

}  // namespace detail::rows

/// A segmented reduction with load balancing: reduces each of many ragged rows, at much the same
/// speed whatever their lengths.
///
/// Row r is `values[offsets[r]]` up to, but not including, `values[offsets[r + 1]]`, and
/// `results[r]` becomes its transformed values combined in order, or `identity` if it is empty.
///
/// \param scratch Device memory to work in. If null, the call only sets `scratch_bytes`.
/// \param scratch_bytes Its size.
/// \param values Of a plain type, like a C struct, of up to 16 bytes.
/// \param value_count At most what an `Offset` can hold, and at most 2^42.
/// \param offsets `row_count + 1` integers of 32 or 64 bits. They start at 0, never fall, and end
///     at `value_count`.
/// \param row_count Has the same limits as `value_count`.
/// \param results One for each row, of a plain type of up to 64 bytes.
/// \param transform `Result(Value)`, or `Result(Value, Offset position)` to see where in its row
///     the value is. It may be called more than once for a value.
/// \param op `Result(Result left, Result right)`: associative, but need not commute.
/// \param identity Leaves any result as it is, from either side of `op`.
/// \param stream Where the work is queued.
/// \return `cudaErrorInvalidValue`, with nothing queued, for a count out of range, a missing array
///     or too little scratch. Otherwise the runtime's status.
template <class Value, class Offset, class Result, class Transform, class Operator>
cudaError_t reduce_rows(void* scratch, std::size_t& scratch_bytes, const Value* values,
                        std::int64_t value_count, const Offset* offsets, std::int64_t row_count,
                        Result* results, Transform transform, Operator op,
                        std::remove_cv_t<Result> identity, cudaStream_t stream = nullptr) {
  const detail::rows::CallersReduction<Value, Offset, Result, Transform, Operator> reduction{
      transform, op, identity};
  return detail::rows::reduce(scratch, scratch_bytes, values, value_count, offsets, row_count,
                              results, reduction, stream);
}

}  // namespace warploops
