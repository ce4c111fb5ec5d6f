#pragma once

#include "models/presentation/JobDetails.h"
#include "ui/widgets/Labels.h"

#include <QWidget>

namespace ty::ui {

/// Labels with their values, which can be selected and copied.
class DetailGrid : public QWidget {
    Q_OBJECT
public:
    DetailGrid();
    void setDetails(const QList<Detail>& details);

private:
    QList<Detail> m_details;
    QList<TextBlock*> m_values;
};

} // namespace ty::ui
