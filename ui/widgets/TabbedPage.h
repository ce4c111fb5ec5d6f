#pragma once

#include <QWidget>

namespace ty::ui {

/// A page whose title has a choice of views beside it.
class TabbedPage : public QWidget {
    Q_OBJECT

public:
    TabbedPage(const QString& title, const QList<std::pair<QString, QWidget*>>& tabs);
};

} // namespace ty::ui
