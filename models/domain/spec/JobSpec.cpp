#include "models/domain/spec/JobSpec.h"

#include "models/core/Text.h"
#include "models/document/Document.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {

QString Environment::label() const
{
    if (!name.isEmpty())
        return name;
    if (kind == EnvironmentKind::Container && !image.isEmpty())
        return image;
    if (kind == EnvironmentKind::Recipe && !recipe.isEmpty())
        return recipe;
    const QString kindKey = keyOf(kind.value_or(EnvironmentKind::Host));
    return path.isEmpty() ? kindKey : QString("%1 (%2)").arg(QDir(path).dirName(), kindKey);
}

bool isRecipeFile(const QString& path)
{
    static const QRegularExpression name(R"((^|/)(uv\.lock|pixi\.toml|pyproject\.toml)\z|\.(txt|in|ya?ml)\z)");
    return path.contains(name);
}

std::vector<std::reference_wrapper<DataSource>> JobSpec::allSources()
{
    std::vector<std::reference_wrapper<DataSource>> sources;
    if (data)
        sources.assign(data->begin(), data->end());
    for (Output& output : outputs) {
        if (output.to)
            sources.emplace_back(*output.to);
    }
    return sources;
}

QString JobSpec::startFolder(const QString& workFolder) const
{
    return startIn.isEmpty() ? workFolder : QDir::cleanPath(workFolder + '/' + startIn);
}

bool JobSpec::isOnCluster() const
{
    return !cluster.isEmpty() && cluster.trimmed().compare(localCluster, Qt::CaseInsensitive) != 0;
}

bool JobSpec::runsOn(const QString& name) const
{
    return name.compare(isOnCluster() ? cluster : localCluster, Qt::CaseInsensitive) == 0;
}

bool JobSpec::isSensitive(const QString& parameter) const
{
    return std::ranges::any_of(sensitive, [&parameter](const QString& name) {
        return sameKey(name, parameter.section('.', 0, name.count('.')));
    });
}

QStringList JobSpec::idleSensitiveNames() const
{
    QStringList idle = sensitive;
    idle.removeIf([this](const QString& name) {
        const JobSpec one{.sensitive = {name}};
        return std::ranges::any_of(parameters,
                                   [&one](const Parameter& parameter) { return one.isSensitive(parameter.name); });
    });
    return idle;
}

QString sensitiveWarning()
{
    return Tr::tr(
        "A sensitive parameter is masked in Trainyard, but it is on the command line, where other users of the "
        "computer can see it. A credential in a variable is not.");
}

QList<FieldError> neverFitsAnyTask(const JobSpec& spec, const std::function<QList<FieldError>(const Compute&)>& check)
{
    for (const PlannedTask& task : spec.tasks()) {
        QList<FieldError> errors = task.index == 0 ? check(task.compute) : QList<FieldError>();
        for (FieldError& error : errors) {
            if (spec.deployment && spec.deployment->compute.contains(task.role))
                error.field.replace("compute.", "deployment.compute." + keyOf(task.role) + '.');
        }
        if (!errors.isEmpty())
            return errors;
    }
    return {};
}

QString label(Framework framework)
{
    constexpr std::array names{"", "PyTorch", "TensorFlow", "Hugging Face", "MXNet", "Caffe", "PaddlePaddle"};
    return framework == Framework::Custom ? Tr::tr("Custom") : names.at(static_cast<size_t>(framework));
}

} // namespace ty
