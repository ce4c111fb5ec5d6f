#pragma once

#include "models/core/Async.h"

#include <QFile>
#include <QObject>
#include <QVariant>

#include <functional>
#include <map>
#include <memory>

namespace SQLite {
class Database;
class Statement;
} // namespace SQLite

namespace ty::server {

/// SQLite with group commit: all writes of one turn of the event loop are one durable transaction.
class Database : public QObject {
    Q_OBJECT
public:
    using Row = QVariantList;

    /// Creates the file or brings it up to date.
    static Result<std::unique_ptr<Database>> open(const QString& file);
    /// Writes what is committed at one moment to a new file, while the database stays in use. Any thread may call it.
    static Result<> copy(const QString& file, const QString& target);
    /// Reads what is committed, on a connection of its own. Any thread may call it.
    static Result<QList<Row>> readApart(const QString& file, const char* sql, const QVariantList& values);
    ~Database() override;

    QString file() const { return m_files.front().fileName(); }

    /// Throws if the file cannot be read.
    QList<Row> read(const char* sql, const QVariantList& values = {});
    /// The first column of the first row. Invalid if there is no row.
    QVariant readValue(const char* sql, const QVariantList& values = {}) { return read(sql, values).value(0).value(0); }
    /// A failure shows when the transaction ends.
    void write(const char* sql, const QVariantList& values = {});

    /// Answers once everything written so far is on disk or has been rolled back. Whatever acts on a write, or tells
    /// anyone of it, waits for this.
    Call<> committed();
    /// Calls `action` after the commit, unless that fails.
    void onceSaved(QObject* owner, const std::function<void()>& action);
    Result<> commit();
    /// Commits, and rewrites the file, so that nothing which has been overwritten or deleted is left in it.
    void compact();

signals:
    /// What is in memory may now be ahead of the store.
    void rolledBack();

private:
    explicit Database(std::unique_ptr<SQLite::Database> connection);
    void commitSoon();
    void reserveRoom();

    /// The database and its WAL. They close after the connection, since closing a file drops SQLite's locks on it.
    std::array<QFile, 2> m_files;

    std::unique_ptr<SQLite::Database> m_connection;
    std::map<const char*, std::unique_ptr<SQLite::Statement>> m_statements; ///< By the address of the SQL literal.
    std::vector<std::function<void(const Result<>&)>> m_waiting;
    Result<> m_state;
    bool m_inTransaction = false;
    bool m_commitPosted = false;
};

} // namespace ty::server
