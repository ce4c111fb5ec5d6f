#pragma once

#include "models/core/Keys.h"
#include "models/core/Units.h"

namespace ty {

/// An amount of compute: what a task reserves, or what a computer has.
struct Resources {
    qint64 milliCpus = 1000;
    qint64 memory = 0; ///< Bytes. In a request, 0 reserves none.
    int gpus = 0;

    double cpus() const { return static_cast<double>(milliCpus) / 1000; }
    Resources& operator+=(const Resources& more)
    {
        return *this = {milliCpus + more.milliCpus, memory + more.memory, gpus + more.gpus};
    }
    bool operator==(const Resources&) const = default;
};

/// What a task asks for.
struct Compute {
    QString name;
    std::optional<Resources> resources; ///< Unset while this is only the name of a library item.
    QString gpuType;
    qint64 sharedMemory = 0; ///< The size of a container's /dev/shm.
    qint64 storage = 0;      ///< Disk space that must be free when the task starts.
    QStringList nodeNames;
    std::optional<double> pricePerHour;
    std::optional<double> storagePrice; ///< Of one GiB of `storage`, for a month.

    bool operator==(const Compute&) const = default;
};

/// What an admin has decided about a GPU.
enum class GpuMode { Normal, Shared, Withdrawn };
constexpr auto enumKeys(GpuMode)
{
    return std::array{"normal", "shared", "withdrawn"};
}

struct GpuProcess {
    qint64 pid = 0;
    QString name;
    qint64 memory = 0;
    bool isStranger = false; ///< Known to belong to no task. It is not sent.

    bool operator==(const GpuProcess&) const = default;
};

struct Gpu {
    int index = 0; ///< As nvidia-smi numbers it.
    QString name;
    std::optional<qint64> memory;
    bool inUse = false;
    GpuMode mode = GpuMode::Normal; ///< Shared hands it out in spite of outsiders.
    QList<GpuProcess> outsiders;    ///< Compute processes that no job has started.

    bool isOffered() const { return mode == GpuMode::Shared || (mode == GpuMode::Normal && outsiders.isEmpty()); }
    /// "python (pid 4711)"
    QString outsidersText() const;

    /// Whether a job that asks for `type` may have this GPU: `a100` matches "NVIDIA A100-SXM4-40GB", `a10` does not.
    bool isOfType(const QString& type) const;
    /// "A100-SXM4-40GB", without the maker.
    QString shortName() const;
    bool operator==(const Gpu&) const = default;
};

/// A computer, and how much of it jobs hold.
struct Machine {
    QString name;
    Resources total{0};
    Resources reserved{0};
    QList<Gpu> gpus;
    QString gpuProblem; ///< Why nvidia-smi gave no GPUs, if it is installed.
    int waitingJobs = 0;
    bool queuePaused = false;
    qint64 storage = 0; ///< The size of the disk that holds the jobs' folders.

    /// Why a request can never run here, at the fields of `compute`. Empty if it can.
    QList<FieldError> neverFits(const Resources& request, const QString& gpuType) const;
    QList<FieldError> neverFits(const Compute& compute) const;
    /// What a request that could run here lacks right now: "Needs 2 GPUs, 1 is free."
    std::optional<QString> shortfall(const Resources& request, const QString& gpuType) const;
    bool operator==(const Machine&) const = default;
};

/// The resources, and whatever else is asked for.
QString describeCompute(const Compute& compute);
/// "2 CPUs · 8 GiB · 1 GPU"
QString describeResources(const Resources& resources, const QString& gpuType = {});

} // namespace ty
