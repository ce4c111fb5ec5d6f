#pragma once

#include "models/core/Keys.h"

namespace ty {

enum class JobStatus { Queued, Preparing, Running, Paused, Stopping, Stopped, Completed, Failed };
constexpr auto enumKeys(JobStatus)
{
    return std::array{"queued", "preparing", "running", "paused", "stopping", "stopped", "completed", "failed"};
}

/// The stable counterpart of a job's `reason`, for programs.
enum class ReasonCode {
    Unknown,
    Submitted,
    WaitingForResources,
    WaitingInQueue,
    Preparing,
    Running,
    StopRequested,
    Stopped,
    Completed,
    ExitCode,
    Signal,
    OutOfMemory,
    CudaOutOfMemory,
    MissingModule,
    MissingFile,
    MissingCommand,
    PythonException,
    TimeLimit,
    StartFailed,
    RunnerLost,
    Rebooted,
    NeverFits,
    DiskFull,
    DataFailed,
    PullFailed,
    Exporting,
    ExportFailed,
    Paused,
    Ending,
    Restarting,
    Backoff,
    CostLimit,
    QueuePaused,
    Quota,
    GpuWithdrawn,
    Preempted,
    NodeFailed,
    Cancelled,
    Held,
    Evicted,
    Damaged,
    Imported,
    BuildFailed,
    Idle,
};
constexpr auto enumKeys(ReasonCode)
{
    return std::array{"unknown",
                      "submitted",
                      "waiting_for_resources",
                      "waiting_in_line",
                      "preparing",
                      "running",
                      "stop_requested",
                      "stopped",
                      "completed",
                      "exit_code",
                      "signal",
                      "out_of_memory",
                      "cuda_out_of_memory",
                      "missing_module",
                      "missing_file",
                      "missing_command",
                      "python_exception",
                      "time_limit",
                      "start_failed",
                      "runner_lost",
                      "rebooted",
                      "never_fits",
                      "disk_full",
                      "data_failed",
                      "pull_failed",
                      "exporting",
                      "export_failed",
                      "paused",
                      "ending",
                      "restarting",
                      "backoff",
                      "cost_limit",
                      "queue_paused",
                      "quota",
                      "gpu_withdrawn",
                      "preempted",
                      "node_failed",
                      "cancelled",
                      "held",
                      "evicted",
                      "damaged",
                      "imported",
                      "build_failed",
                      "idle"};
}

struct Reason {
    ReasonCode code = ReasonCode::Unknown;
    QString text;                   ///< One plain sentence.
    std::optional<double> progress; ///< Of the download or the pull that the text speaks of, from 0 to 1.

    bool operator==(const Reason&) const = default;
};

/// Delete moves a job to the trash, Restore takes it out, and Purge removes it for good from either place.
enum class JobAction { Activate, Pause, Stop, Connect, Delete, Rerun, Restore, Purge };
constexpr auto enumKeys(JobAction)
{
    return std::array{"activate", "pause", "stop", "connect", "delete", "rerun", "restore", "purge"};
}

constexpr bool hasEnded(JobStatus status)
{
    return status == JobStatus::Stopped || status == JobStatus::Completed || status == JobStatus::Failed;
}

/// Whether a job in this status holds its CPUs, memory and GPUs.
constexpr bool holdsResources(JobStatus status)
{
    return status != JobStatus::Queued && !hasEnded(status);
}

/// The status machine: forward only but for a pause, any unfinished status may end, and an ended job may be queued
/// again.
bool canMove(JobStatus from, JobStatus to);

/// Why the action does not apply to a job in this status. The server and the console's tool tips both ask here.
std::optional<QString> whyNot(JobAction action, JobStatus status);

QString label(JobStatus status);

} // namespace ty
