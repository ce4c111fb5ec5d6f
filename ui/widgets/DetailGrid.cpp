#include "ui/widgets/DetailGrid.h"

#include "ui/widgets/Layout.h"

namespace ty::ui {

DetailGrid::DetailGrid()
{
    setLayout(column({}, 6));
}

void DetailGrid::setDetails(const QList<Detail>& details)
{
    const auto isAlike = [](const Detail& a, const Detail& b) { return a.label == b.label && a.isCode == b.isCode; };
    if (std::ranges::equal(std::exchange(m_details, details), details, isAlike)) { // So that a selection stays.
        for (qsizetype i = 0; i < details.size(); ++i)
            m_values[i]->setContent(details[i].value);
        return;
    }
    m_values.clear();
    clearLayout(layout());
    constexpr int widestLabel = 160;
    int labelWidth = 0;
    for (const Detail& detail : details)
        labelWidth =
            std::max(labelWidth, std::min(widestLabel, fontMetrics().horizontalAdvance(detail.label) + space::xs));
    for (const Detail& detail : details) {
        auto* label = new ElidedLabel(Type::Body, ColorRole::Muted);
        label->setText(detail.label);
        label->setFixedWidth(labelWidth);
        auto* value = new TextBlock(detail.value, detail.isCode ? Type::Code : Type::Body);
        value->setAccessibleName(detail.label);
        m_values << value;
        static_cast<QBoxLayout*>(layout())->addLayout(row({{label, 0, Qt::AlignTop}, {value, 1}}, space::m));
    }
}

} // namespace ty::ui
