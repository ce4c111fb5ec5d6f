#include "ui/pages/details/EventsTab.h"

#include "ui/pages/details/StatusTimeline.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/RowTable.h"

#include <QHeaderView>
#include <QStackedWidget>

namespace ty::ui {
namespace {

CellLook eventLook(const JobEvent& event, int column, const QString& text)
{
    const bool isError = event.level == EventLevel::Error;
    if (column == EventListModel::Kind && event.status)
        return {.pill = Pill::of(*event.status)};
    if (column == EventListModel::Kind) {
        Tone tone;
        if (isError)
            tone = Tone{ColorRole::Danger, ColorRole::DangerSoft};
        else if (event.level == EventLevel::Warning)
            tone = Tone{ColorRole::Warning, ColorRole::WarningSoft};
        return {.pill = Pill{event.level == EventLevel::Info ? "dot" : "alert", text, tone}};
    }
    if (column == EventListModel::Message)
        return {isError ? ColorRole::Danger : ColorRole::Text, event.line.has_value()};
    return column == EventListModel::Line ? CellLook{ColorRole::Accent, event.line.has_value()}
                                          : CellLook{ColorRole::Muted};
}

} // namespace

EventsTab::EventsTab(JobWatch& watch) : m_events(new EventListModel(watch, this))
{
    auto* timeline = new StatusTimeline;
    auto* kinds = new ChoiceRow({tr("All events"), tr("Status changes"), tr("Errors")}, ButtonKind::Filter);
    QLineEdit* search = makeSearchBox(tr("Filter events"));
    auto* none = new Placeholder;
    none->setMessage({}, tr("No events match"));
    auto* body = new QStackedWidget;
    body->addWidget(makeTable());
    body->addWidget(none);
    search->setMinimumWidth(220);
    setLayout(
        column({padded(column({timeline, row({kinds, stretch, search})}, space::xs), {space::l, space::m, space::l, 0}),
                {body, 1}},
               0));

    const auto filter = [this, kinds, search] {
        m_events->setFilter(static_cast<EventListModel::Show>(kinds->current()), search->text());
    };
    connect(kinds, &ChoiceRow::chosen, this, filter);
    connect(search, &QLineEdit::textChanged, this, filter);
    const auto showSpans = [this, timeline] { timeline->setSpans(m_events->spans(), now()); };
    connect(m_events, &EventListModel::changed, this, showSpans);
    connect(m_events, &EventListModel::changed, this,
            [this, body] { body->setCurrentIndex(m_events->isLoaded() && m_events->rowCount() == 0 ? 1 : 0); });
    auto* clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, [this, &watch, showSpans] {
        if (isVisible() && watch.server().isLive())
            showSpans();
    });
    clock->start(std::chrono::seconds(1));
}

QWidget* EventsTab::makeTable()
{
    auto* table = new RowTable(m_events, tr("Events"), [this](const QModelIndex& index) {
        return eventLook(m_events->at(index.row()), index.column(), index.data().toString());
    });
    table->verticalHeader()->setDefaultSectionSize(30);
    using Events = EventListModel;
    table->setColumnWidths(
        Events::Message, {{Events::When, 136}, {Events::Kind, 120}, {Events::AttemptNumber, 80}, {Events::Line, 130}});
    const auto open = [this](const QModelIndex& index) {
        if (const JobEvent event = m_events->at(index.row()); event.line)
            emit logLineRequested(event);
    };
    connect(table, &RowTable::linkClicked, this, open);
    connect(table, &RowTable::opened, this, open);
    return table;
}

} // namespace ty::ui
