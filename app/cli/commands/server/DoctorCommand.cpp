#include "app/cli/support/Command.h"
#include "models/client/session/Doctor.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::cli {
namespace {

void printFindings(const QList<Finding>& findings)
{
    QList<QStringList> rows;
    for (const Finding& finding : findings) {
        rows << QStringList{keyOf(finding.health), finding.subject, finding.text};
        if (!finding.remedy.isEmpty())
            rows << QStringList{{}, {}, finding.remedy};
    }
    printTable(rows);
}

void printFindingsAsJson(const QList<Finding>& findings)
{
    QJsonArray items;
    for (const Finding& finding : findings)
        items << QJsonObject{{"subject", finding.subject},
                             {"health", keyOf(finding.health)},
                             {"text", finding.text},
                             {"remedy", finding.remedy}};
    std::ignore = printBytes(QJsonDocument(items).toJson());
}

} // namespace

void declareDoctor(Command command)
{
    command.runs([&json = command.json()](Session& session) -> Result<int> {
        const QList<Finding> findings = TRY(runDoctor(session.api()).wait());
        if (json)
            printFindingsAsJson(findings);
        else
            printFindings(findings);
        return std::ranges::count(findings, Health::Problem, &Finding::health) > 0 ? 1 : 0;
    });
}

} // namespace ty::cli
