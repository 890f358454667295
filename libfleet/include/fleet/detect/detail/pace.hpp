#pragma once

#include <algorithm>
#include <cstdint>

namespace fleet::detail {

/// How many rows pass from one sample of a machine to its next, which is more than 1 for a machine
/// that is scraped less often than its peers. One short gap lowers it. It rises only on several
/// like gaps in a row, which lost samples seldom make.
class Pace {
 public:
  void note(std::uint32_t gap) {
    if (gap == latest_ && alike_ >= lasting) return;
    alike_ = 4 * std::max(gap, latest_) <= 5 * std::min(gap, latest_) ? alike_ + 1 : 1;
    rows_ = gaps_ == 0 || alike_ >= proof ? gap : std::min(rows_, gap);
    if (alike_ >= lasting) slowest_ = std::max(slowest_, gap);
    latest_ = gap;
    if (++gaps_ == proof) opening_ = rows_;
  }

  [[nodiscard]] std::uint32_t rows() const { return std::max(rows_, least_); }
  /// Without hindsight, which would put the first missed sample too late.
  [[nodiscard]] std::uint32_t present() const { return rows_; }

  /// As at the machine's first sample, but knowing its first gaps and its slowest pace.
  [[nodiscard]] Pace rewound() const {
    Pace pace;
    pace.rows_ = opening_;
    pace.least_ = slowest_;
    return pace;
  }

 private:
  static constexpr std::uint32_t proof = 3;
  static constexpr std::uint32_t lasting = 8;  ///< Even heavy loss makes no such run of long gaps.

  std::uint32_t rows_ = 1;
  std::uint32_t opening_ = 1;
  std::uint32_t slowest_ = 1;
  std::uint32_t least_ = 1;
  std::uint32_t latest_ = 0;
  std::uint32_t alike_ = 0;
  std::uint32_t gaps_ = 0;
};

}  // namespace fleet::detail
