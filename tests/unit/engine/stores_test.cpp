#include "fleet/fencing/stores.hpp"

#include <doctest/doctest.h>

namespace {

struct Race {
  bool old_copy_accepted;
  bool new_copy_accepted;
  std::int64_t resumes_from;

  bool operator==(const Race&) const = default;
};

/// Epoch 1 saves step 1000 and is replaced. Then it writes 1500 and epoch 2 writes 2000.
template <fleet::CheckpointStore Store>
Race race(Store store, bool old_copy_first) {
  fleet::Claim old_copy = store.assign(1);
  store.write(old_copy, 1000);
  fleet::Claim new_copy = store.assign(2);
  REQUIRE(new_copy.seen.step == 1000);
  Race result{};
  if (old_copy_first) result.old_copy_accepted = store.write(old_copy, 1500);
  result.new_copy_accepted = store.write(new_copy, 2000);
  if (!old_copy_first) result.old_copy_accepted = store.write(old_copy, 1500);
  result.resumes_from = store.assign(3).seen.step;
  return result;
}

}  // namespace

TEST_CASE("a late write undoes progress only in an unfenced store") {
  CHECK(race(fleet::UnfencedStore{}, false) == Race{true, true, 1500});
  CHECK(race(fleet::EpochCheckedStore{}, false) == Race{false, true, 2000});
  CHECK(race(fleet::FencedAtAssignmentStore{}, false) == Race{false, true, 2000});
  CHECK(race(fleet::ConditionalStore{}, false) == Race{false, true, 2000});
}

TEST_CASE("the stores differ over a write that comes before the new copy's first") {
  CHECK(race(fleet::EpochCheckedStore{}, true) == Race{true, true, 2000});
  CHECK(race(fleet::FencedAtAssignmentStore{}, true) == Race{false, true, 2000});
  CHECK(race(fleet::ConditionalStore{}, true) == Race{true, false, 1500});
  CHECK(race(fleet::AnyStore(fleet::StoreKind::conditional), true) == Race{true, false, 1500});
}
