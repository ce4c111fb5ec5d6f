#include "app/cli/support/KeyOptions.h"

namespace ty::cli {

void KeyOptions::addSlurmLists(Command& command, const QString& prefix)
{
    addList(command, "--setup LINE", prefix + "setup",
            "On Slurm, a shell line to run first, such as 'module load cuda'; may be repeated");
    addList(command, "--sbatch-option OPTION", prefix + "options",
            "A further option for sbatch, such as --mail-type=END; may be repeated");
}

DocumentNode KeyOptions::changed(DocumentNode document) const
{
    const auto set = [&document](const QString& key, const QString& first, const DocumentNode& given) {
        if (first.isEmpty())
            return;
        const DocumentNode value = first.compare("none", Qt::CaseInsensitive) == 0 ? DocumentNode() : given;
        const QString outer = key.section('.', 0, 0);
        DocumentNode group = document.value(outer).isNull() ? DocumentNode::map() : document.value(outer);
        group.set(key.section('.', 1), value);
        document.set(outer, key == outer ? value : group);
    };
    for (const auto& [key, text] : m_values)
        set(key, *text, DocumentNode::of(*text));
    for (const auto& [key, texts] : m_lists)
        set(key, texts->join('\n'), DocumentNode::list(*texts));
    return document;
}

} // namespace ty::cli
