#include "tests/console/Inspection.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTest>

namespace ty::test {

void inspectWindow(const QWidget& window)
{
    QCoreApplication::processEvents();
    // The side bar and the pages would push the window beyond this, if they needed more.
    QCOMPARE(window.size(), QSize(1280, 720));
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->text().contains('<'))
            QCOMPARE(label->textFormat(), Qt::PlainText);
        QVERIFY(!widget->toolTip().contains("<h1>"));
        if (!widget->isVisible())
            continue;
        if (const auto* area = qobject_cast<const QScrollArea*>(widget))
            QCOMPARE_LE(area->widget()->width(), area->viewport()->width());
        const auto* button = qobject_cast<const QPushButton*>(widget);
        const bool takesTabs = (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
        QVERIFY2(!(takesTabs || button) || !widget->accessibleName().isEmpty(), widget->metaObject()->className());
        QVERIFY2(!button || button->width() >= std::min(button->sizeHint().width(), button->maximumWidth()),
                 qUtf8Printable("It clips " + widget->accessibleName()));
    }
}

} // namespace ty::test
