#pragma once

#include "app/server/store/Database.h"

#include <QJsonObject>

namespace ty::server {

/// What a dialect of the API remembers of a job or a library item, so that it can repeat it as it was sent. A note is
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
