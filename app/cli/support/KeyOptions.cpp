#include "app/cli/support/KeyOptions.h"

namespace ty::cli {

void KeyOptions::addSlurmLists(Command& command, const QString& prefix)
{
    addList(command, "--setup", prefix + "setup",
            "On Slurm, a shell line to run first, such as 'module load cuda'; may be repeated");
    addList(command, "--sbatch-option", prefix + "options", "Such as --mail-type=END; may be repeated");
}

Node KeyOptions::changed(Node document) const
{
    const auto set = [&document](const QString& key, const QString& first, const Node& given) {
        if (first.isEmpty())
            return;
        const Node value = first.compare("none", Qt::CaseInsensitive) == 0 ? Node() : given;
        const QString outer = key.section('.', 0, 0);
        Node group = document.value(outer).isNull() ? Node::map() : document.value(outer);
        group.set(key.section('.', 1), value);
        document.set(outer, key == outer ? value : group);
    };
    for (const auto& [key, text] : m_values)
        set(key, *text, Node::of(*text));
    for (const auto& [key, texts] : m_lists)
        set(key, texts->join('\n'), Node::list(*texts));
    return document;
}

} // namespace ty::cli
