#include "ui/pages/common/ItemPicker.h"

#include "ui/theme/Icons.h"

namespace ty::ui {

ItemPicker::ItemPicker(FormEntry entry, FormContext context)
    : ComboBox(entry.label), m_entry(std::move(entry)), m_context(std::move(context))
{
    fill();
    connect(m_context.server, &ServerSession::libraryChanged, this, &ItemPicker::fill);
    connect(this, &QComboBox::activated, this, &ItemPicker::take);
}

void ItemPicker::setName(const QString& name)
{
    m_name = name;
    fill();
}

void ItemPicker::showPopup()
{
    fill();
    ComboBox::showPopup();
}

void ItemPicker::fill()
{
    clear();
    if (!m_entry.hint.isEmpty() || m_name.isEmpty())
        addItem(m_entry.hint, QString());
    for (const LibraryItem& item : m_context.server->library().usableIn(m_entry.items, m_context.project())) {
        if (!m_entry.accepts || m_entry.accepts(item))
            addItem(item.heading(), item.name);
    }
    if (!m_name.isEmpty() && findData(m_name) < 0)
        addItem(m_name, m_name);
    setCurrentIndex(m_name.isEmpty() ? 0 : findData(m_name));
    if (m_context.create && (isScoped(m_entry.items) || m_context.server->member().isAdmin()))
        addItem(icon("plus", ColorRole::Accent), tr("New %1…").arg(noun(m_entry.items)));
}

void ItemPicker::take(int index)
{
    const auto choose = [this](const QString& name) {
        setName(name);
        emit picked();
    };
    if (const QVariant name = itemData(index); name.isValid()) {
        choose(name.toString());
        return;
    }
    fill();
    m_context.create(this, m_entry.items, m_entry.seed, [choose](const LibraryItem& item) { choose(item.name); });
}

} // namespace ty::ui
