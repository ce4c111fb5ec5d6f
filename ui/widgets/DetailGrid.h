#pragma once

#include "models/presentation/JobDetails.h"
#include "ui/widgets/Labels.h"

#include <QWidget>

namespace ty::ui {

/// Labels with their values, which can be selected and copied.
class FactGrid : public QWidget {
    Q_OBJECT
public:
    FactGrid();
    void setFacts(const QList<Fact>& facts);

private:
    QList<Fact> m_facts;
    QList<TextBlock*> m_values;
};

} // namespace ty::ui
