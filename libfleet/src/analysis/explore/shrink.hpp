#pragma once

#include "property_checker.hpp"
#include "storm.hpp"

namespace fleet::study {

/// Tries fewer events, fewer nodes, plainer settings and rounder times, and keeps each change
/// after which the storm still fails with the same property and cause.
Storm shrink(Storm storm, const Failure& failure, PropertyChecker& checker, Sink& stop);

}  // namespace fleet::study
