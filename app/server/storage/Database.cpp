#include "app/server/storage/Database.h"

#include "app/server/host/Log.h"
#include "app/server/storage/Migrations.h"
#include "models/core/Text.h"

#include <QScopeGuard>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <fcntl.h>

namespace ty::server {
namespace {

Error storageError(const std::exception& exception)
{
    return {ErrorCode::Storage, Tr::tr("The change could not be saved: %1.").arg(fromUtf8(exception.what()))};
}

void bindValues(SQLite::Statement& statement, const QVariantList& values)
{
    for (int index = 1; const QVariant& value : values) {
        if (!value.isValid())
            statement.bind(index++);
        else if (value.typeId() == QMetaType::QString || value.typeId() == QMetaType::QByteArray)
            statement.bind(index++, value.toByteArray().toStdString());
        else if (value.typeId() == QMetaType::Double)
            statement.bind(index++, value.toDouble());
        else
            statement.bind(index++, static_cast<std::int64_t>(value.toLongLong()));
    }
}

QList<Database::Row> rowsOf(SQLite::Statement& statement, const QVariantList& values)
{
    bindValues(statement, values);
    QList<Database::Row> rows;
    while (statement.executeStep()) {
        Database::Row& row = rows.emplace_back();
        row.reserve(statement.getColumnCount());
        for (int i = 0; i < statement.getColumnCount(); ++i) {
            const SQLite::Column column = statement.getColumn(i);
            row << (column.isInteger() ? QVariant(qint64{column.getInt64()})
                                       : QVariant(QByteArray::fromStdString(column.getString())));
        }
    }
    return rows;
}

} // namespace

Database::Database(std::unique_ptr<SQLite::Database> connection) : m_connection(std::move(connection))
{
    m_connection->exec("SELECT count(*) FROM jobs"); // Makes the WAL exist.
    for (size_t i = 0; i < m_files.size(); ++i) {
        m_files.at(i).setFileName(fromUtf8(m_connection->getFilename()) + (i == 0 ? "" : "-wal"));
        m_files.at(i).open(QIODevice::ReadWrite | QIODevice::ExistingOnly);
    }
    reserveRoom();
}

/// Stop and Delete are how a user gets out of a full disk, so they must not need any more of it.
void Database::reserveRoom()
{
    constexpr off_t room = 2 << 20;
    for (QFile& file : m_files)
        ::fallocate(file.handle(), FALLOC_FL_KEEP_SIZE, &file == m_files.data() ? file.size() : 0, room);
}

Database::~Database() = default;

Result<std::unique_ptr<Database>> Database::open(const QString& file)
{
    try {
        auto connection =
            std::make_unique<SQLite::Database>(file.toStdString(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, 5000);
        const size_t version = connection->execAndGet("PRAGMA user_version").getUInt();
        if (version >= baselineFormat + migrations.size())
            return Error{ErrorCode::Storage,
                         Tr::tr("%1 was written by a newer Trainyard. Upgrade to open it.").arg(file)};
        if (version != 0 && version < baselineFormat)
            return Error{ErrorCode::Storage, Tr::tr("%1 has the store format %2, which no release of Trainyard wrote.")
                                                 .arg(file, QString::number(version))};
        connection->exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
        connection->exec("PRAGMA wal_autocheckpoint = 250"); // So that the WAL stays within its reserved room.
        const size_t stepsDone = version == 0 ? 0 : version - baselineFormat + 1;
        for (size_t step = stepsDone; step < migrations.size(); ++step) {
            SQLite::Transaction transaction(*connection);
            connection->exec(migrations.at(step));
            connection->exec("PRAGMA user_version = " + std::to_string(baselineFormat + step));
            transaction.commit();
        }
        return std::unique_ptr<Database>(new Database(std::move(connection)));
    } catch (const std::exception& exception) {
        return Error{ErrorCode::Storage, Tr::tr("%1 could not be opened: %2.").arg(file, fromUtf8(exception.what()))};
    }
}

Result<> Database::copy(const QString& file, const QString& target)
{
    try {
        const SQLite::Database connection(file.toStdString(), SQLite::OPEN_READONLY, 5000);
        SQLite::Statement vacuum(connection, "VACUUM INTO ?");
        vacuum.bind(1, target.toStdString());
        vacuum.exec();
        QFile::setPermissions(target, QFile::ReadOwner | QFile::WriteOwner);
        return {};
    } catch (const std::exception& exception) {
        return Error{ErrorCode::Storage,
                     Tr::tr("The database could not be copied: %1.").arg(fromUtf8(exception.what()))};
    }
}

QList<Database::Row> Database::read(const char* sql, const QVariantList& values)
{
    std::unique_ptr<SQLite::Statement>& statement = m_statements[sql];
    if (!statement)
        statement = std::make_unique<SQLite::Statement>(*m_connection, sql);
    const auto reset = qScopeGuard([&statement] { statement->tryReset(); });
    return rowsOf(*statement, values);
}

Result<QList<Database::Row>> Database::readApart(const QString& file, const char* sql, const QVariantList& values)
{
    try {
        const SQLite::Database connection(file.toStdString(), SQLite::OPEN_READONLY, 5000);
        SQLite::Statement statement(connection, sql);
        return rowsOf(statement, values);
    } catch (const std::exception& exception) {
        return Error{ErrorCode::Storage, Tr::tr("The database could not be read: %1.").arg(fromUtf8(exception.what()))};
    }
}

void Database::write(const char* sql, const QVariantList& values)
{
    commitSoon();
    if (!m_state)
        return;
    try {
        if (!std::exchange(m_inTransaction, true))
            m_connection->exec("BEGIN IMMEDIATE");
        read(sql, values);
    } catch (const std::exception& exception) {
        m_state = storageError(exception);
    }
}

Call<> Database::committed()
{
    return Call<>([this](QObject* owner, const Call<>::Done& done) {
        m_waiting.emplace_back([alive = Owner(owner), done](const Result<>& result) {
            if (alive)
                done(result);
        });
        commitSoon();
    });
}

void Database::onceSaved(QObject* owner, const std::function<void()>& action)
{
    committed().then(owner, [action](const Result<>& saved) {
        if (saved)
            action();
    });
}

void Database::commitSoon()
{
    if (!std::exchange(m_commitPosted, true))
        QMetaObject::invokeMethod(this, [this] { std::ignore = commit(); }, Qt::QueuedConnection);
}

void Database::compact()
{
    if (commit() && !m_inTransaction)
        m_connection->tryExec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    reserveRoom();
}

Result<> Database::commit()
{
    m_commitPosted = false;
    Result<> result = std::exchange(m_state, {});
    try {
        if (std::exchange(m_inTransaction, false) && result) {
            m_connection->exec("COMMIT");
            reserveRoom();
        }
    } catch (const std::exception& exception) {
        result = storageError(exception);
    }
    const auto waiting = std::exchange(m_waiting, {});
    if (!result) {
        qCWarning(logStorage, "%s", qUtf8Printable(result.error().message));
        m_connection->tryExec("ROLLBACK");
        emit rolledBack();
    }
    for (const auto& done : waiting)
        done(result);
    return result;
}

} // namespace ty::server
