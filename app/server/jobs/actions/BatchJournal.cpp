#include "app/server/jobs/actions/BatchJournal.h"

#include "models/wire/Wire.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::server {
namespace {

QJsonObject objectOf(const QMap<QString, QString>& map)
{
    QJsonObject object;
    for (const auto& [key, value] : map.asKeyValueRange())
        object.insert(key, value);
    return object;
}

QMap<QString, QString> mapOf(const QJsonObject& object)
{
    QMap<QString, QString> map;
    for (const QString& key : object.keys())
        map.insert(key, object[key].toString());
    return map;
}

} // namespace

void BatchJournal::begin(const BatchPlan& plan)
{
    const QJsonObject details{{"member", plan.caller.member},
                              {"token", plan.caller.token},
                              {"isSignIn", plan.caller.isSignIn},
                              {"onlyListed", QJsonArray::fromStringList(plan.onlyListed.values())},
                              {"sweepsToStop", objectOf(plan.sweepsToStop)},
                              {"newSweeps", objectOf(plan.newSweeps)}};
    end(plan.id);
    m_database.write("INSERT INTO batches (id, batch, details) VALUES (?, ?, ?)",
                     {plan.id, toJson(plan.batch), QJsonDocument(details).toJson(QJsonDocument::Compact)});
    m_database.write("INSERT INTO batch_progress (batch, done) VALUES (?, 0)", {plan.id});
}

void BatchJournal::advance(const QString& id, qsizetype jobsDone)
{
    m_database.write("UPDATE batch_progress SET done = ? WHERE batch = ?", {jobsDone, id});
}

void BatchJournal::end(const QString& id)
{
    m_database.write("DELETE FROM batches WHERE id = ?", {id});
}

QList<BatchPlan> BatchJournal::unfinished() const
{
    QList<BatchPlan> plans;
    for (const Database::Row& row : m_database.read("SELECT id, batches.batch, details, done FROM batches "
                                                    "JOIN batch_progress ON batch_progress.batch = id "
                                                    "ORDER BY batches.rowid")) {
        Result<JobBatch> batch = fromJson<JobBatch>(row[1].toByteArray());
        if (!batch) // A damaged record must not keep the server from starting.
            continue;
        batch->jobs = batch->jobs.mid(row[3].toLongLong());
        const QJsonDocument details = QJsonDocument::fromJson(row[2].toByteArray());
        const QStringList onlyListed = details["onlyListed"].toVariant().toStringList();
        plans << BatchPlan{row[0].toString(),
                           *batch,
                           {details["member"].toString(), details["token"].toString(), details["isSignIn"].toBool()},
                           {onlyListed.begin(), onlyListed.end()},
                           mapOf(details["sweepsToStop"].toObject()),
                           mapOf(details["newSweeps"].toObject())};
    }
    return plans;
}

} // namespace ty::server
