#include "ui/widgets/DetailGrid.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

FactGrid::FactGrid()
{
    setLayout(column({}, 6));
}

void FactGrid::setFacts(const QList<Fact>& facts)
{
    const auto isAlike = [](const Fact& a, const Fact& b) { return a.label == b.label && a.isCode == b.isCode; };
    if (std::ranges::equal(std::exchange(m_facts, facts), facts, isAlike)) { // So that a selection stays.
        for (qsizetype i = 0; i < facts.size(); ++i)
            m_values[i]->setContent(facts[i].value);
        return;
    }
    m_values.clear();
    clearLayout(layout());
    constexpr int widestLabel = 160;
    int labelWidth = 0;
    for (const Fact& fact : facts)
        labelWidth =
            std::max(labelWidth, std::min(widestLabel, fontMetrics().horizontalAdvance(fact.label) + space::xs));
    for (const Fact& fact : facts) {
        auto* label = new ElidedLabel(Type::Body, Ink::Muted);
        label->setText(fact.label);
        label->setFixedWidth(labelWidth);
        auto* value = new TextBlock(fact.value, fact.isCode ? Type::Code : Type::Body);
        value->setAccessibleName(fact.label);
        m_values << value;
        static_cast<QBoxLayout*>(layout())->addLayout(row({{label, 0, Qt::AlignTop}, {value, 1}}, space::m));
    }
}

} // namespace ty::ui
