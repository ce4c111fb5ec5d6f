#include "models/domain/cluster/SlurmOptions.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty {
namespace {

QString readSetupLines(const FieldReader& in)
{
    QString lines = in.node().kind == DocumentNode::Kind::List ? in.texts().join('\n') : in.text();
    return lines.replace("\r\n", "\n").trimmed();
}

/// People paste them from a script: `#SBATCH --mail-type END`, or several on one line.
QStringList readSbatchOptions(const FieldReader& in)
{
    static const QRegularExpression between(R"(\s*(?:^|\s)(?:#SBATCH\s+)?(?=--[a-z]))");
    static const QRegularExpression parts(R"re(^(--[\w-]+)(?:=|\s+)(?:"(.*)"|'(.*)'|(.*))\z)re");
    QStringList options;
    for (const QString& text : in.node().kind == DocumentNode::Kind::List ? in.texts() : QStringList(in.text())) {
        for (const QString& option : text.trimmed().split(between, Qt::SkipEmptyParts)) {
            const QRegularExpressionMatch match = parts.match(option);
            options << (match.hasMatch() ? match.captured(1) + '=' + match.captured(match.lastCapturedIndex())
                                         : option);
        }
    }
    return options;
}

std::optional<QString> sbatchOptionError(const QString& option)
{
    static const QRegularExpression form(R"(^--([a-z][a-z0-9-]*)(=[^\p{Cc}\p{Zl}\p{Zp}]*)?\z)");
    // The options that Trainyard reserves, each with the job's key to use instead, if there is one.
    static const QMap<QString, QString> ours{{"account", "slurm.account"},
                                             {"array", "sweep"},
                                             {"chdir", "workdir"},
                                             {"clusters", "cluster"},
                                             {"comment", {}},
                                             {"constraint", "slurm.constraint"},
                                             {"cpus-per-gpu", "compute.cpus"},
                                             {"cpus-per-task", "compute.cpus"},
                                             {"error", {}},
                                             {"gpus", "compute.gpus"},
                                             {"gpus-per-node", "compute.gpus"},
                                             {"gpus-per-task", "compute.gpus"},
                                             {"gres", "compute.gpus"},
                                             {"help", {}},
                                             {"input", {}},
                                             {"job-name", "name"},
                                             {"mem", "compute.memory"},
                                             {"nodelist", "compute.nodeNames"},
                                             {"nodes", "slurm.nodes"},
                                             {"ntasks", "deployment"},
                                             {"ntasks-per-node", "deployment"},
                                             {"output", {}},
                                             {"partition", "slurm.partition"},
                                             {"qos", "slurm.qos"},
                                             {"quiet", {}},
                                             {"requeue", "backoffLimit"},
                                             {"test-only", {}},
                                             {"time", "timeLimit"},
                                             {"usage", {}},
                                             {"version", {}},
                                             {"wait", {}},
                                             {"wrap", "command"}};
    const QString name = form.match(option).captured(1);
    if (name.isEmpty())
        return Tr::tr("%1 is not one of sbatch's long options, such as --mail-type=END, on one line.")
            .arg(inQuotes(option));
    // sbatch takes the beginning of a name for the whole.
    const auto taken = ours.lowerBound(name);
    if (taken == ours.end() || !taken.key().startsWith(name))
        return std::nullopt;
    return taken->isEmpty() ? Tr::tr("Trainyard could not follow a job that has --%1.").arg(taken.key())
                            : Tr::tr("Trainyard sets --%1 itself. Use the job's %2.").arg(taken.key(), *taken);
}

} // namespace

SlurmOptions SlurmOptions::overlaidWith(const SlurmOptions& other) const
{
    SlurmOptions both = *this;
    for (const auto text :
         {&SlurmOptions::partition, &SlurmOptions::account, &SlurmOptions::qos, &SlurmOptions::constraint})
        both.*text = (other.*text).isEmpty() ? both.*text : other.*text;
    both.nodes = other.nodes ? other.nodes : nodes;
    // A stored job has both already, and may be submitted again.
    both.setup = ('\n' + other.setup + '\n').contains('\n' + setup + '\n') ? other.setup
                                                                           : (setup + '\n' + other.setup).trimmed();
    both.options << other.options;
    both.options.removeDuplicates();
    return both;
}

QString SlurmOptions::brief() const
{
    const auto named = [](const QString& label, const QString& value) {
        return value.isEmpty() ? value : label.arg(value);
    };
    QStringList parts{named(Tr::tr("partition %1"), partition), named(Tr::tr("account %1"), account),
                      named(Tr::tr("QOS %1"), qos), named(Tr::tr("nodes with %1"), constraint),
                      nodes ? counted(*nodes, Tr::tr("node"), Tr::tr("nodes")) : QString()};
    parts << options;
    return joined(parts);
}

const QList<Key<SlurmOptions>>& slurmKeys()
{
    static const QList<Key<SlurmOptions>> keys{
        wordKey("partition", &SlurmOptions::partition),
        wordKey("account", &SlurmOptions::account),
        wordKey("qos", &SlurmOptions::qos),
        wordKey("constraint", &SlurmOptions::constraint),
        countKey("nodes", &SlurmOptions::nodes),
        memberKey("setup", &SlurmOptions::setup, readSetupLines, DocumentNode::of),
        memberKey("options", &SlurmOptions::options, readSbatchOptions, DocumentNode::list)};
    return keys;
}

QList<FieldError> checkSlurmOptions(const SlurmOptions& options)
{
    static const QRegularExpression name(R"(^[\w.,@:+/-]*\z)");
    static const QRegularExpression features(R"(^[\w.,:=&|*()\[\]-]*\z)");
    static const QRegularExpression directive(R"(^\s*#SBATCH)", QRegularExpression::MultilineOption);
    QList<FieldError> errors;
    for (const auto& [key, value] : {std::pair("slurm.partition", options.partition),
                                     {"slurm.account", options.account},
                                     {"slurm.qos", options.qos}}) {
        if (!value.contains(name))
            errors << FieldError{key, Tr::tr("%1 is not a name that Slurm can have.").arg(inQuotes(value))};
    }
    if (!options.constraint.contains(features))
        errors << FieldError{"slurm.constraint",
                             Tr::tr("Give features as Slurm writes them, such as ib&a100, with no spaces.")};
    if (options.nodes == 0)
        errors << FieldError{"slurm.nodes", Tr::tr("A job needs at least one node.")};
    if (options.setup.contains(directive))
        errors << FieldError{"slurm.setup",
                             Tr::tr("Slurm would not read an #SBATCH line here. Put it under the sbatch options.")};
    for (const QString& option : options.options) {
        if (const std::optional<QString> error = sbatchOptionError(option))
            errors << FieldError{"slurm.options", *error};
    }
    return errors;
}

} // namespace ty
