#include "ui/pages/help/ManualWindow.h"

#include "ui/pages/help/MarkdownLook.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include "ui/theme/Theme.h"
#include <QDesktopServices>
#include <QEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QResource>
#include <QScreen>
#include <QTextBrowser>

namespace ty::ui {
namespace {

constexpr int placeRole = Qt::UserRole;

class MarkdownBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override
    {
        const QString path = ':' + (name.isRelative() ? "/docs/" + name.path() : name.path());
        if (type == QTextDocument::ImageResource)
            return QImage(path).scaledToWidth(qRound(pictureWidthIn(*this) * devicePixelRatioF()),
                                              Qt::SmoothTransformation);
        return forQtMarkdown(QString::fromUtf8(QResource(path).uncompressedData()));
    }
};

} // namespace

ManualWindow* ManualWindow::open(QWidget* from, const QString& place)
{
    auto* manual = from->window()->findChild<ManualWindow*>();
    if (!manual)
        manual = new ManualWindow(from->window());
    manual->show();
    manual->raise();
    manual->activateWindow();
    manual->goTo(place);
    return manual;
}

ManualWindow::ManualWindow(QWidget* parent)
    : QWidget(parent, Qt::Window), m_manual(":/docs"), m_search(makeSearchBox(tr("Search the manual"))),
      m_list(new QListWidget), m_page(new MarkdownBrowser)
{
    setWindowTitle(tr("Trainyard manual"));
    m_list->setAccessibleName(tr("Contents"));
    m_list->setProperty("look", "contents");
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_page->setAccessibleName(tr("Page"));
    m_page->setProperty("look", "page");
    m_page->setOpenLinks(false);
    QPushButton* back = makeButton(tr("Back"));
    back->setShortcut(QKeySequence::Back);
    back->setEnabled(false);
    QWidget* side = panel(column({row({{m_search, 1}, back}), m_list}));
    side->setFixedWidth(270);
    setLayout(padded(row({side, {m_page, 1}}, space::m), space::m));
    resize(QSize(1100, 760).boundedTo(screen()->availableSize() - QSize(8, 48)));

    addAction(tr("Search"), QKeySequence::Find, m_search, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    addAction(tr("Close"), QKeySequence::Close, this, &QWidget::close);
    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::fillList);
    connect(m_search, &QLineEdit::returnPressed, m_list, [this] { m_list->setCurrentRow(0); });
    const auto goToItem = [this](const QListWidgetItem* item) {
        if (item && !item->data(placeRole).toString().isEmpty())
            goTo(item->data(placeRole).toString());
    };
    connect(m_list, &QListWidget::currentItemChanged, this, goToItem);
    connect(m_list, &QListWidget::itemClicked, this, goToItem);
    connect(m_page, &QTextBrowser::anchorClicked, this, &ManualWindow::followLink);
    connect(m_page, &QTextBrowser::sourceChanged, this, &ManualWindow::showPage);
    connect(m_page, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(back, &QPushButton::clicked, m_page, &QTextBrowser::backward);
    fillList();
    m_search->setFocus();
}

void ManualWindow::goTo(const QString& place)
{
    followLink(QUrl("qrc:/docs/" + place));
}

void ManualWindow::followLink(const QUrl& link)
{
    const QUrl target = m_page->source().resolved(link);
    if (target.scheme() != "qrc") {
        QDesktopServices::openUrl(target);
        return;
    }
    m_page->setSource(target, QTextDocument::MarkdownResource);
    m_page->scrollToAnchor(target.fragment());
}

void ManualWindow::showPage(const QUrl& page)
{
    dressPage();
    const QSignalBlocker blocker(m_list);
    for (int row = 0; row < m_list->count() && m_search->text().isEmpty(); ++row) {
        if (m_list->item(row)->data(placeRole).toString() == page.fileName())
            m_list->setCurrentRow(row);
    }
}

void ManualWindow::dressPage()
{
    applyMarkdownLook(*m_page);
}

void ManualWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && !m_page->source().isEmpty())
        dressPage();
    QWidget::changeEvent(event);
}

void ManualWindow::fillList()
{
    const QSignalBlocker blocker(m_list);
    m_list->clear();
    const auto add = [this](const QString& text, const QString& place) {
        auto* item = new QListWidgetItem(text, m_list);
        item->setData(placeRole, place);
        if (place.isEmpty()) {
            item->setFlags(Qt::NoItemFlags);
            item->setFont(theme::font(Type::Strong));
        }
    };
    if (m_search->text().trimmed().isEmpty()) {
        for (const Manual::Entry& entry : m_manual.contents())
            add(entry.title, entry.place);
        return;
    }
    for (const Manual::Section& section : m_manual.search(m_search->text()))
        add(section.title == section.pageTitle ? section.title : section.pageTitle + " › " + section.title,
            section.place);
    if (m_list->count() == 0)
        add(tr("No page has these words."), {});
}

} // namespace ty::ui
