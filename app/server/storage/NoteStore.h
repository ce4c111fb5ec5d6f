#pragma once

#include "app/server/storage/Database.h"

#include <QJsonObject>

namespace ty::server {

/// What a part of the server remembers of a job or a library item, such as how a cloud's client sent it. A note is
/// deleted with its subject, which is given by its id.
class NoteStore {
public:
    explicit NoteStore(Database& database) : m_database(database) {}

    void set(const QString& subject, const QString& topic, const QJsonObject& note);
    /// Empty if there is none.
    QJsonObject find(const QString& subject, const QString& topic) const;

private:
    Database& m_database;
};

} // namespace ty::server
