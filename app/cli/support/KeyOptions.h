#pragma once

#include "app/cli/support/Command.h"

namespace ty::cli {

/// Options that each stand for one key of a document. A key may have one dot.
class KeyOptions {
public:
    void add(Command& command, const char* option, const QString& key, const char* help)
    {
        m_values.emplace_back(key, &command.text(option, help));
    }

    /// An option that may be repeated.
    void addList(Command& command, const char* option, const QString& key, const char* help)
    {
        m_lists.emplace_back(key, &command.texts(option, help, false));
    }
    /// --setup and --sbatch-option, whose keys begin with `prefix`.
    void addSlurmLists(Command& command, const QString& prefix = {});
    /// With the options that were given. The value `none` removes its key.
    DocumentNode changed(DocumentNode document) const;

private:
    QList<std::pair<QString, const QString*>> m_values;
    QList<std::pair<QString, const QStringList*>> m_lists;
};

} // namespace ty::cli
