#include "app/server/api/translation/Translation.h"

#include "models/domain/launch/CommandLine.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace ty::server {

http::Response jsonReply(const QJsonObject& body, int status)
{
    return {status, "application/json", QJsonDocument(body).toJson(QJsonDocument::Compact) + '\n'};
}

QJsonValue orNull(const std::optional<Time>& time)
{
    return time ? QJsonValue(toIso(*time)) : QJsonValue();
}

Error renamed(Error error, const FieldNames& names)
{
    for (FieldError& problem : error.fields) {
        for (const auto& [ours, theirs] : names) {
            if (const QRegularExpression start('^' + ours); problem.field.contains(start)) {
                problem.field.replace(start, theirs);
                break;
            }
        }
    }
    return error.fields.isEmpty() ? error : Error::at(error.fields, error.code);
}

Command takingParametersAtItsEnd(const QString& script)
{
    static const QRegularExpression lastPart(
        R"((;|&&|(?<!\\)\n)\s*(\w+=\S*\s+)*(exec\s+)?(\S*/)?(python[\d.]*|torchrun|accelerate|deepspeed|mpirun|bash|sh|\S+\.(py|sh))(\s([^;&|#\n]|\\\n|>&)*)?\z)");
    const QString text = script.trimmed();
    return {shapeOfScript(text) == ScriptShape::Compound && text.contains(lastPart) ? text + " \"$@\"" : text};
}

QString freeItemName(const Library& library, LibraryKind kind, const QString& wanted, const QString& project)
{
    return library.freeNameFor(kind, wanted.trimmed().replace('/', '-'), project);
}

} // namespace ty::server
