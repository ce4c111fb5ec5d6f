#include "ui/widgets/RowTable.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace ty::ui {
namespace {

constexpr QMargins cellPadding(space::m, 0, space::xs, 1);

class CellPainter : public QStyledItemDelegate {
public:
    explicit CellPainter(RowTable& table) : QStyledItemDelegate(&table), m_table(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect cell = option.rect;
        painter->save();
        painter->setClipRect(cell);
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(cell, theme::color(ColorRole::AccentSoft));
        else if (m_table.hovered().row() == index.row())
            painter->fillRect(cell, theme::color(ColorRole::Sunken));
        painter->fillRect(QRect(cell.bottomLeft(), cell.bottomRight()), theme::color(ColorRole::Border));
        if (cell.left() == 0 && m_table.hasFocus() && m_table.currentIndex().row() == index.row())
            painter->fillRect(0, cell.top(), 2, cell.height() - 1, theme::color(ColorRole::Accent));

        const CellLook look = m_table.lookOf(index);
        const QRect inside = cell - cellPadding;
        if (look.pill) {
            look.pill->paint(*painter, inside);
        } else {
            const bool isHoveredLink = look.isLink && m_table.hovered() == index;
            const QRect text = look.textArea(inside);
            look.paintFigure(*painter, inside);
            QFont font = look.isStrong ? theme::font(Type::Strong) : option.font;
            font.setUnderline(isHoveredLink);
            painter->setFont(font);
            painter->setPen(theme::color(isHoveredLink ? ColorRole::Accent : look.colorRole));
            painter->drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                              look.shortened(index.data().toString(), painter->fontMetrics(), text.width()));
        }
        painter->restore();
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override
    {
        const CellLook look = index.isValid() ? m_table.lookOf(index) : CellLook{};
        QString tip = look.toolTip;
        if (const QString text = index.data().toString();
            tip.isEmpty()
            && option.fontMetrics.horizontalAdvance(text) > look.textArea(option.rect - cellPadding).width())
            tip = text;
        QToolTip::showText(event->globalPos(), plainTip(tip), view->viewport(), option.rect);
        return true;
    }

private:
    RowTable& m_table;
};

} // namespace

RowTable::RowTable(QAbstractItemModel* model, const QString& name, Looks looks) : m_looks(std::move(looks))
{
    QTableView::setModel(model);
    setAccessibleName(name);
    setItemDelegate(new CellPainter(*this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(34);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setMinimumSectionSize(76);

    // The bar of the current row is in its first cell, which need not be the current one.
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, viewport(), qOverload<>(&QWidget::update));
    connect(this, &QTableView::doubleClicked, this, &RowTable::opened);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (lookOf(index).isLink && QApplication::keyboardModifiers() == Qt::NoModifier)
            emit linkClicked(index);
    });
}

void RowTable::setColumnWidths(int stretched, std::initializer_list<std::pair<int, int>> widths)
{
    horizontalHeader()->setSectionResizeMode(stretched, QHeaderView::Stretch);
    for (const auto& [column, width] : widths)
        setColumnWidth(column, width);
}

bool RowTable::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
        const QModelIndex index = event->type() == QEvent::Leave
                                      ? QModelIndex()
                                      : indexAt(static_cast<QMouseEvent*>(event)->position().toPoint());
        if (std::exchange(m_hovered, index) != index) {
            viewport()->setCursor(index.isValid() && lookOf(index).isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
            viewport()->update();
        }
    }
    return QTableView::viewportEvent(event);
}

bool RowTable::foldAt(QPoint at)
{
    const QModelIndex index = indexAt(at);
    const CellLook::Fold fold = index.isValid() ? lookOf(index).fold : CellLook::Fold::None;
    if ((fold != CellLook::Fold::Closed && fold != CellLook::Fold::Open)
        || at.x() >= visualRect(index).left() + cellPadding.left() + CellLook::foldWidth)
        return false;
    emit foldRequested(index, fold == CellLook::Fold::Closed);
    return true;
}

void RowTable::mousePressEvent(QMouseEvent* event)
{
    // A click below the rows is no reason to close a job's details.
    if (indexAt(event->pos()).isValid() && !foldAt(event->pos()))
        QTableView::mousePressEvent(event);
}

void RowTable::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (!foldAt(event->pos()))
        QTableView::mouseDoubleClickEvent(event);
}

void RowTable::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid())
        emit opened(currentIndex());
    else if ((event->key() == Qt::Key_Right || event->key() == Qt::Key_Left) && currentIndex().isValid()
             && lookOf(currentIndex().siblingAtColumn(0)).fold != CellLook::Fold::None)
        emit foldRequested(currentIndex(), event->key() == Qt::Key_Right);
    else
        QTableView::keyPressEvent(event);
}

QStackedWidget* makeCardOf(QWidget* placeholder, RowTable* table)
{
    auto* card = new QStackedWidget;
    card->setProperty("look", "card");
    card->addWidget(placeholder);
    card->addWidget(panel(padded(column({table}), {0, 0, 0, space::xs})));
    return card;
}

} // namespace ty::ui
