#pragma once

#include <QStringList>

namespace ty {

/// The layers of a Caffe network, placed for a diagram.
struct CaffeNet {
    struct Layer {
        QString name;
        QString type;
        QString detail;          ///< Such as "64 · 3×3".
        QList<qsizetype> inputs; ///< Earlier layers.
        int row = 0;
    };

    QList<Layer> layers;

    /// Has no layers if the text is not a network, such as a solver's.
    static CaffeNet read(const QString& prototxt);
};

} // namespace ty
