#include "app/server/host/LogFolders.h"

#include "models/core/Paths.h"

#include <QRegularExpression>

namespace ty::server {

QStringList namedLogFolders(const Job& job, const QString& home)
{
    constexpr qsizetype most = 8;
    static const QString name = R"([\w.-]*(?:log|tensorboard|tb|out|save|run|exp|result|work|root)[\w.-]*)";
    static const QRegularExpression wholeName("(?i)^" + name + '$');
    static const QRegularExpression option(R"((?i)(?:^|[\s'"]))" + name
                                           + R"re([= ]+(?:'([^']+)'|"([^"$]+)"|([^\s'";&|$]+)))re");

    QList<std::pair<QString, QString>> pairs;
    for (const Parameter& parameter : job.spec.parameters)
        pairs.emplace_back(parameter.name, parameter.values.value(0));
    for (const Variable& variable : job.spec.env)
        pairs.emplace_back(variable.name, variable.value);
    for (qsizetype i = 0; i < job.spec.command.arguments.size(); ++i) {
        const QString& word = job.spec.command.arguments[i];
        pairs.emplace_back(word.section('=', 0, 0),
                           word.contains('=') ? word.section('=', 1) : job.spec.command.arguments.value(i + 1));
    }
    for (const QRegularExpressionMatch& match : option.globalMatch(job.spec.command.script))
        pairs.emplace_back("log", match.captured(match.lastCapturedIndex()));

    const QString start = job.spec.startFolder(job.workFolder);
    QStringList folders{absolutePath(job.spec.logdir, start, home)};
    for (const auto& [key, value] : std::as_const(pairs)) {
        if (key.contains(wholeName) && (isAnchored(value) || value.startsWith("../")))
            folders << absolutePath(value, start, home);
    }
    folders.removeIf([](const QString& folder) { return folder.size() <= 1; });
    folders.removeDuplicates();
    return folders.mid(0, most);
}

} // namespace ty::server
