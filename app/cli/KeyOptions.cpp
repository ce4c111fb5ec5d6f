#include "app/cli/KeyOptions.h"

namespace ty::cli {

Node KeyOptions::changed(Node document) const
{
    for (const auto& [key, text] : m_values) {
        if (text->isEmpty())
            continue;
        const Node value = text->compare("none", Qt::CaseInsensitive) == 0 ? Node() : Node::of(*text);
        const QString outer = key.section('.', 0, 0);
        Node group = document.value(outer).isNull() ? Node::map() : document.value(outer);
        group.set(key.section('.', 1), value);
        document.set(outer, key == outer ? value : group);
    }
    return document;
}

} // namespace ty::cli
