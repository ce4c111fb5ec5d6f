#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty {

/// How a field of a job is laid over the same field of its template or its defaults.
struct MergeRule {
    /// Null if a value that is given simply replaces the base's.
    void (*apply)(JobSpec& base, const JobSpec& spec) = nullptr;
    /// A template brings the field along whole, and in the wizard it goes with that template again.
    bool followsTemplate = true;
};

namespace merge {

/// Replaced, and never a template's.
extern const MergeRule jobsOwn;
/// The folder's keys are alternatives, so giving one drops the others. Its row comes before `link` and `startIn`.
extern const MergeRule folder;
/// `command` and `startupFile` are alternatives too.
extern const MergeRule entryPoint;
/// The rule of another row sets this field.
extern const MergeRule withFolder;
extern const MergeRule withOther;

// By name.
extern const MergeRule parameters;
extern const MergeRule sweep;
extern const MergeRule variables;
extern const MergeRule outputs;

// The union of both.
extern const MergeRule sensitive;
extern const MergeRule curvePatterns;

// Key by key.
extern const MergeRule slurm;
extern const MergeRule kubernetes;
extern const MergeRule checkpoints;

} // namespace merge
} // namespace ty
