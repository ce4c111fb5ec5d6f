#include "app/server/storage/NoteStore.h"

#include "models/domain/spec/Secrets.h"

#include <QJsonDocument>

namespace ty::server {

void NoteStore::set(const QString& subject, const QString& topic, const QJsonObject& note)
{
    m_database.write("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)",
                     {subject, topic, QJsonDocument(maskedJson({}, note).toObject()).toJson(QJsonDocument::Compact)});
}

QJsonObject NoteStore::find(const QString& subject, const QString& topic) const
{
    const QVariant note =
        m_database.readValue("SELECT document FROM notes WHERE subject = ? AND topic = ?", {subject, topic});
    return QJsonDocument::fromJson(note.toByteArray()).object();
}

} // namespace ty::server
