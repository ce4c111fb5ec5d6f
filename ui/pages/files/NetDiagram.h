#pragma once

#include "models/results/CaffeNet.h"

#include <QWidget>

namespace ty::ui {

/// A network's layers as boxes, from its data at the top to its loss at the bottom.
class NetDiagram : public QWidget {
    Q_OBJECT
public:
    NetDiagram() { setAccessibleName(tr("Diagram of the network")); }
    void setNet(const CaffeNet& net);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF boxOf(qsizetype layer) const;
    void paintEdge(QPainter& painter, qsizetype from, qsizetype to) const;

    CaffeNet m_net;
    QList<double> m_offsets; ///< Of each layer from the middle, in columns.
    double m_widestOffset = 0;
};

} // namespace ty::ui
