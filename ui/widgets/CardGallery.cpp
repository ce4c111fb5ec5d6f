#include "ui/widgets/CardGallery.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Disclosure.h"
#include "ui/widgets/Layout.h"

#include <QPainter>
#include <QTextLayout>

namespace ty::ui {

void Card::warn(const QString& text)
{
    note = text;
    noteColorRole = ColorRole::Warning;
}

bool Card::matches(const QString& query) const
{
    return !addsOne && matchesWords(QStringList{title, detail, note, aside, keywords}.join('\n'), query);
}

class CardButton : public QAbstractButton {
public:
    static constexpr int narrowest = 172;

    explicit CardButton(QWidget* parent) : QAbstractButton(parent)
    {
        setCheckable(true);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::StrongFocus);
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(100);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    const Card& card() const { return m_card; }

    void setCard(const Card& card)
    {
        m_card = card;
        setAccessibleName(card.title);
        QStringList lines{card.detail, card.tag, card.aside, card.note, card.tip};
        lines.removeAll(QString());
        setAccessibleDescription(lines.join('\n'));
        setToolTip(plainTip((QStringList(card.title) + lines).join('\n')));
        setChecked(card.isChosen);
        setEnabled(card.isEnabled);
        update();
    }

protected:
    /// Only setCard() says what is chosen.
    void nextCheckState() override {}

    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(isEnabled() ? 1 : 0.55);
        const bool isLively = isEnabled() && underMouse();
        ColorRole edge = ColorRole::Border;
        if (isChecked() || hasFocus())
            edge = ColorRole::Accent;
        else if (isLively || m_card.addsOne)
            edge = ColorRole::BorderStrong;
        const double width = hasFocus() ? 2 : 1;
        painter.setPen(QPen(theme::color(edge), width, m_card.addsOne && !isChecked() ? Qt::DashLine : Qt::SolidLine));
        ColorRole fill = ColorRole::Surface;
        if (isChecked())
            fill = ColorRole::AccentSoft;
        else if (isLively)
            fill = ColorRole::Sunken;
        painter.setBrush(theme::color(fill));
        painter.drawRoundedRect(QRectF(rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), space::radius,
                                space::radius);

        const QRect inside = rect().adjusted(14, space::m, -space::m, -space::m);
        if (m_card.addsOne) {
            painter.setPen(theme::color(ColorRole::Accent));
            painter.drawText(inside, Qt::AlignCenter | Qt::TextWordWrap, "+ " + m_card.title);
            return;
        }
        const auto line = [&](const QString& text, Type type, ColorRole colorRole, int top, int indent = 0,
                              int left = 0) {
            painter.setFont(theme::font(type));
            painter.setPen(theme::color(colorRole));
            const auto elision = isAbsolute(text) ? Qt::ElideMiddle : Qt::ElideRight;
            painter.drawText(inside.adjusted(left, top, 0, 0), Qt::TextSingleLine,
                             painter.fontMetrics().elidedText(text, elision, inside.width() - indent - left));
        };
        line(m_card.title, Type::Strong, ColorRole::Text, 0, paintTag(painter, inside));
        const qsizetype fitting = firstLineLength(inside.width());
        line(m_card.detail.left(fitting).trimmed(), Type::Caption, ColorRole::Muted, 22);
        line(m_card.detail.mid(fitting).trimmed(), Type::Caption, ColorRole::Muted, 38);
        line(m_card.note, Type::Caption, m_card.noteColorRole, 61, isChecked() ? space::xl : 0);
        line(m_card.aside, Type::Caption, ColorRole::Muted, 61, isChecked() ? space::xl : 0,
             painter.fontMetrics().horizontalAdvance(m_card.note) + space::s);
        if (isChecked())
            ui::icon("check", ColorRole::Accent).paint(&painter, {inside.right() - 15, inside.top() + 60, 16, 16});
    }

private:
    /// Returns the width that it takes.
    int paintTag(QPainter& painter, const QRect& inside) const
    {
        if (m_card.tag.isEmpty())
            return 0;
        painter.setFont(theme::font(Type::Caption));
        const QString text = painter.fontMetrics().elidedText(m_card.tag, Qt::ElideRight, inside.width() / 3);
        const int width = painter.fontMetrics().horizontalAdvance(text) + space::m;
        const QRect pill(inside.right() - width + 1, inside.top(), width, 17);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::color(ColorRole::NeutralSoft));
        painter.drawRoundedRect(pill, space::s, space::s);
        painter.setPen(theme::color(ColorRole::Muted));
        painter.drawText(pill, Qt::AlignCenter, text);
        return width + space::xs;
    }

    qsizetype firstLineLength(int width) const
    {
        QTextLayout layout(m_card.detail, theme::font(Type::Caption));
        layout.beginLayout();
        QTextLine first = layout.createLine();
        first.setLineWidth(width - 2);
        return first.textLength();
    }

    Card m_card;
};

CardGallery::CardGallery(const QString& heading, const QString& searchName) : CardGallery(makeSearchBox(searchName))
{
    m_mayFold = true;
    m_search->setFixedWidth(220);
    m_heading = makeLabel(heading, Type::Heading);
    static_cast<QBoxLayout*>(layout())->insertLayout(0, row({m_heading, stretch, m_search}));
}

CardGallery::CardGallery(QLineEdit* search)
    : m_search(search), m_noMatch(makeParagraph(tr("Nothing here matches the search."))), m_grid(new QGridLayout),
      m_showAll(makeButton(tr("Show all"), ButtonKind::Quiet))
{
    m_grid->setSpacing(space::m);
    setLayout(column({m_noMatch, column({m_grid, row({m_showAll, stretch})}, space::xs)}, space::m));
    connect(m_showAll, &QAbstractButton::clicked, this, [this] {
        m_showsAll = true;
        arrange();
    });
    connect(m_search, &QLineEdit::textChanged, this, &CardGallery::arrange);
}

void CardGallery::setCards(const QList<Card>& cards)
{
    while (m_buttons.size() > cards.size())
        delete m_buttons.takeLast();
    while (m_buttons.size() < cards.size()) {
        auto* button = new CardButton(this);
        connect(button, &QAbstractButton::clicked, this, [this, button] { emit picked(QString(button->card().key)); });
        button->installEventFilter(this);
        m_buttons << button;
    }
    for (qsizetype i = 0; i < cards.size(); ++i)
        m_buttons[i]->setCard(cards[i]);
    arrange();
}

void CardGallery::setHeading(const QString& heading)
{
    m_heading->setText(heading);
}

void CardGallery::focusChosen()
{
    if (const auto chosen = std::ranges::find_if(m_buttons, &QAbstractButton::isChecked); chosen != m_buttons.end())
        bringIntoView(*chosen);
    else
        focusSearch();
}

void CardGallery::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

bool CardGallery::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonDblClick)
        emit opened(QString(static_cast<CardButton*>(watched)->card().key));
    return event->type() == QEvent::MouseButtonDblClick;
}

void CardGallery::reset()
{
    m_showsAll = false;
    m_search->clear();
    arrange();
}

void CardGallery::resizeEvent(QResizeEvent*)
{
    arrange();
}

void CardGallery::arrange()
{
    const int columns = std::max(1, (width() + space::m) / (CardButton::narrowest + space::m));
    for (int i = 0; i < std::max(columns, m_columns); ++i)
        m_grid->setColumnStretch(i, i < columns ? 1 : 0);
    m_columns = columns;
    const auto alwaysShows = [](const CardButton* button) { return button->card().addsOne || button->card().isChosen; };
    const bool folds =
        m_mayFold && !m_showsAll && m_search->text().isEmpty() && m_buttons.size() > qsizetype{3} * columns;
    qsizetype room = folds ? qsizetype{2} * columns - std::ranges::count_if(m_buttons, alwaysShows) : m_buttons.size();
    m_showAll->setVisible(folds);
    int place = 0;
    bool anyMatch = false;
    for (CardButton* button : std::as_const(m_buttons)) {
        const Card& card = button->card();
        const bool matches = card.matches(m_search->text());
        anyMatch |= matches;
        m_grid->removeWidget(button);
        const bool shows = card.addsOne || (matches && (card.isChosen || room-- > 0));
        if (shows) {
            m_grid->addWidget(button, place / columns, place % columns);
            ++place;
        }
        button->setVisible(shows);
    }
    m_noMatch->setVisible(!anyMatch && !m_search->text().isEmpty());
    renewTabOrder(this);
}

} // namespace ty::ui
