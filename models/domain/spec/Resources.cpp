#include "models/domain/spec/Resources.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty {
namespace {

QString cpusText(double count)
{
    return counted(count, Tr::tr("CPU"), Tr::tr("CPUs"));
}
QString gpusText(int count, const QString& type = {})
{
    return type.isEmpty() ? counted(count, Tr::tr("GPU"), Tr::tr("GPUs")) : QString("%1 × %2").arg(count).arg(type);
}

QString freeText(double count)
{
    return count <= 0 ? Tr::tr("none is free") : counted(count, Tr::tr("is free"), Tr::tr("are free"));
}

} // namespace

bool Gpu::isOfType(const QString& type) const
{
    if (type.isEmpty())
        return true;
    static const QRegularExpression separators("[^a-z0-9]+");
    const QStringList words = name.toLower().split(separators, Qt::SkipEmptyParts);
    const QString wanted = type.toLower().remove(separators);
    for (qsizetype first = 0; first < words.size(); ++first) {
        for (qsizetype count = 1; first + count <= words.size(); ++count) {
            if (words.mid(first, count).join("") == wanted)
                return true;
        }
    }
    return false;
}

QString Gpu::outsidersText() const
{
    if (outsiders.isEmpty())
        return {};
    const GpuProcess& first = outsiders.first();
    const QString text =
        Tr::tr("%1 (pid %2)").arg(first.name.isEmpty() ? Tr::tr("a process") : first.name, QString::number(first.pid));
    return outsiders.size() == 1 ? text : Tr::tr("%1 and %2 more").arg(text, QString::number(outsiders.size() - 1));
}

QString Gpu::shortName() const
{
    static const QRegularExpression maker("^(NVIDIA |Tesla |GeForce )+");
    return QString(name).remove(maker);
}

QList<FieldError> Machine::neverFits(const Resources& request, const QString& gpuType) const
{
    QList<FieldError> errors;
    const QString tooMuch = Tr::tr("The job needs %1, and the computer has %2.");
    if (request.milliCpus > total.milliCpus)
        errors << FieldError{"compute.cpus", tooMuch.arg(cpusText(request.cpus()), QString::number(total.cpus()))};
    if (request.memory > total.memory)
        errors << FieldError{"compute.memory", tooMuch.arg(Tr::tr("%1 of memory").arg(formatSize(request.memory)),
                                                           formatSize(total.memory))};

    const auto matching = std::ranges::count_if(gpus, [&gpuType](const Gpu& gpu) { return gpu.isOfType(gpuType); });
    if (request.gpus > gpus.size()) {
        const QString message =
            tooMuch.arg(gpusText(request.gpus), gpus.isEmpty() ? Tr::tr("none") : QString::number(gpus.size()));
        errors << FieldError{"compute.gpus", gpuProblem.isEmpty() ? message : message + ' ' + gpuProblem};
    } else if (request.gpus > matching) {
        const QStringList names = textsOf(gpus, &Gpu::shortName);
        errors << FieldError{
            "compute.gpuType",
            tooMuch.arg(Tr::tr("%1 of type %2").arg(gpusText(request.gpus), inQuotes(gpuType)), names.join(", "))};
    }
    return errors;
}

QList<FieldError> Machine::neverFits(const Compute& compute) const
{
    const Resources request = compute.resources.value_or(Resources{});
    QList<FieldError> errors = neverFits(request, compute.gpuType);
    const QString tooMuch = Tr::tr("The job needs %1, and the computer has %2.");
    if (compute.sharedMemory > total.memory)
        errors << FieldError{
            "compute.sharedMemory",
            tooMuch.arg(Tr::tr("%1 of shared memory").arg(formatSize(compute.sharedMemory)), formatSize(total.memory))};
    if (compute.storage > storage && storage > 0)
        errors << FieldError{"compute.storage", tooMuch.arg(Tr::tr("%1 of storage").arg(formatSize(compute.storage)),
                                                            formatSize(storage))};
    const auto isThis = [this](const QString& node) {
        return QStringList{name, name.section('.', 0, 0), "localhost"}.contains(node, Qt::CaseInsensitive);
    };
    if (!compute.nodeNames.isEmpty() && std::ranges::none_of(compute.nodeNames, isThis))
        errors << FieldError{"compute.nodeNames", Tr::tr("The job must run on %1, and the only node here is %2.")
                                                      .arg(compute.nodeNames.join(", "), inQuotes(name))};
    return errors;
}

std::optional<QString> Machine::shortfall(const Resources& request, const QString& gpuType) const
{
    const QString needs = Tr::tr("Needs %1, and %2.");
    const auto freeGpus = std::ranges::count_if(
        gpus, [&gpuType](const Gpu& gpu) { return !gpu.inUse && gpu.isOffered() && gpu.isOfType(gpuType); });
    if (request.gpus > freeGpus) {
        const QString lack = needs.arg(gpusText(request.gpus, gpuType), freeText(static_cast<double>(freeGpus)));
        const auto taken = std::ranges::find_if(gpus, [&gpuType](const Gpu& gpu) {
            return gpu.mode == GpuMode::Normal && !gpu.outsiders.isEmpty() && gpu.isOfType(gpuType);
        });
        if (taken == gpus.end())
            return lack;
        return lack + ' '
               + Tr::tr("GPU %1 is used by %2, outside Trainyard.")
                     .arg(QString::number(taken->index), taken->outsidersText());
    }
    if (const qint64 left = total.milliCpus - reserved.milliCpus; request.milliCpus > left)
        return needs.arg(cpusText(request.cpus()), freeText(static_cast<double>(left) / 1000));
    if (const qint64 left = std::max<qint64>(0, total.memory - reserved.memory); request.memory > left)
        return needs.arg(Tr::tr("%1 of memory").arg(formatSize(request.memory)),
                         Tr::tr("%1 is free").arg(formatSize(left)));
    return std::nullopt;
}

QString describeCompute(const Compute& compute)
{
    QStringList parts{describeResources(compute.resources.value_or(Resources{}), compute.gpuType)};
    if (compute.sharedMemory > 0)
        parts << Tr::tr("%1 shared").arg(formatSize(compute.sharedMemory));
    if (compute.storage > 0)
        parts << Tr::tr("%1 disk").arg(formatSize(compute.storage));
    if (!compute.nodeNames.isEmpty())
        parts << Tr::tr("on %1").arg(compute.nodeNames.join(", "));
    if (compute.pricePerHour)
        parts << Tr::tr("%1 an hour").arg(*compute.pricePerHour, 0, 'f', 2);
    return parts.join(" · ");
}

QString describeResources(const Resources& resources, const QString& gpuType)
{
    QStringList parts;
    if (resources.gpus > 0)
        parts << gpusText(resources.gpus, gpuType);
    parts << cpusText(resources.cpus());
    if (resources.memory > 0)
        parts << formatSize(resources.memory);
    return parts.join(" · ");
}

} // namespace ty
