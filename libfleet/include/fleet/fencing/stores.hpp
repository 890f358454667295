#pragma once

#include <concepts>
#include <cstdint>
#include <variant>

#include "fleet/fencing/store_kind.hpp"

// Checkpoint stores, which differ in what they do when a replaced copy of a job comes back to
// write.
namespace fleet {

struct Checkpoint {
  std::int64_t step = 0;
  std::uint64_t epoch = 0;    ///< Of the copy that wrote it.
  std::uint64_t version = 0;  ///< The number of writes accepted.
};

/// What one copy of a job holds.
struct Claim {
  std::uint64_t epoch = 0;
  Checkpoint seen;  ///< What it resumed from, or last wrote.
};

/// `assign` starts a copy under a higher epoch. A copy whose `write` returns false must stop.
template <class Store>
concept CheckpointStore = requires(Store store, Claim claim, std::uint64_t epoch,
                                   std::int64_t step) {
  { store.assign(epoch) } -> std::same_as<Claim>;
  { store.write(claim, step) } -> std::same_as<bool>;
  { store.latest() } -> std::convertible_to<Checkpoint>;
};

/// The last write wins.
class UnfencedStore {
 public:
  [[nodiscard]] Claim assign(std::uint64_t epoch) const { return {epoch, latest_}; }

  bool write(Claim& claim, std::int64_t step) {
    claim.seen = latest_ = {step, claim.epoch, latest_.version + 1};
    return true;
  }

  [[nodiscard]] const Checkpoint& latest() const { return latest_; }

 private:
  Checkpoint latest_;
};

/// Refuses an epoch lower than one that it has accepted, so an old copy can still write until the
/// new one first does.
class EpochCheckedStore : private UnfencedStore {
 public:
  using UnfencedStore::assign;
  using UnfencedStore::latest;

  bool write(Claim& claim, std::int64_t step) {
    return claim.epoch >= latest().epoch && UnfencedStore::write(claim, step);
  }
};

/// Learns each epoch as it is assigned, which closes that gap.
class FencedAtAssignmentStore : private UnfencedStore {
 public:
  using UnfencedStore::latest;

  Claim assign(std::uint64_t epoch) {
    if (epoch > fence_) fence_ = epoch;
    return UnfencedStore::assign(epoch);
  }

  bool write(Claim& claim, std::int64_t step) {
    return claim.epoch >= fence_ && UnfencedStore::write(claim, step);
  }

 private:
  std::uint64_t fence_ = 0;
};

/// Accepts a write only over the version that its writer last saw: the first of two copies wins.
class ConditionalStore : private UnfencedStore {
 public:
  using UnfencedStore::assign;
  using UnfencedStore::latest;

  bool write(Claim& claim, std::int64_t step) {
    return claim.seen.version == latest().version && UnfencedStore::write(claim, step);
  }
};

/// One of the four, chosen at run time.
class AnyStore {
 public:
  AnyStore() = default;
  explicit AnyStore(StoreKind kind) {
    if (kind == StoreKind::epoch_checked) store_ = EpochCheckedStore{};
    if (kind == StoreKind::fenced_at_assignment) store_ = FencedAtAssignmentStore{};
    if (kind == StoreKind::conditional) store_ = ConditionalStore{};
  }

  Claim assign(std::uint64_t epoch) {
    return std::visit([&](auto& store) { return store.assign(epoch); }, store_);
  }
  bool write(Claim& claim, std::int64_t step) {
    return std::visit([&](auto& store) { return store.write(claim, step); }, store_);
  }
  [[nodiscard]] Checkpoint latest() const {
    return std::visit([](const auto& store) { return store.latest(); }, store_);
  }
  [[nodiscard]] bool fences() const { return !std::holds_alternative<UnfencedStore>(store_); }

 private:
  std::variant<UnfencedStore, EpochCheckedStore, FencedAtAssignmentStore, ConditionalStore> store_;
};

static_assert(CheckpointStore<UnfencedStore> && CheckpointStore<EpochCheckedStore> &&
              CheckpointStore<FencedAtAssignmentStore> && CheckpointStore<ConditionalStore> &&
              CheckpointStore<AnyStore>);

}  // namespace fleet
