#include "ui/shell/Commands.h"

#include "models/core/Text.h"
#include "models/viewmodels/TextTable.h"
#include "models/viewmodels/jobs/JobSet.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/RowTable.h"

#include <QCoreApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QPushButton>
#include <QShortcut>

namespace ty::ui {
namespace {

QString titleOf(QString text)
{
    return text.replace("&&", "&");
}

QList<const QWidget*> shownIn(const QWidget& top)
{
    QList<const QWidget*> widgets{&top};
    for (const QWidget* widget : top.findChildren<QWidget*>()) {
        if (widget->isVisible() && widget->window() == top.window())
            widgets << widget;
    }
    return widgets;
}

/// Titles, with something quiet at the right of each.
RowTable* makeTitleTable(TextTable* rows, const QString& name)
{
    auto* table = new RowTable(rows, name, [](const QModelIndex& index) {
        return CellLook{.colorRole = index.column() == 0 ? ColorRole::Text : ColorRole::Muted};
    });
    table->horizontalHeader()->hide();
    table->setColumnWidths(0, {{1, 170}});
    return table;
}

class Palette : public QDialog {
public:
    Palette(QWidget* window, const QList<QAction*>& actions, const JobSet& jobs,
            std::function<void(const QString&)> showJob)
        : QDialog(window), m_actions(actions.begin(), actions.end()), m_jobs(jobs), m_showJob(std::move(showJob))
    {
        setWindowTitle(Tr::tr("Go to anything"));
        setAttribute(Qt::WA_DeleteOnClose);
        setLayout(padded(column({m_search, {m_table, 1}, {m_nothing, 1}}), space::m));
        m_search->setAccessibleName(m_search->placeholderText());
        m_search->installEventFilter(this);
        m_nothing->setMessage("search", Tr::tr("Nothing matches"), Tr::tr("No command, page or job has these words."));
        m_table->setFocusPolicy(Qt::NoFocus);
        connect(m_search, &QLineEdit::textChanged, this, &Palette::fill);
        connect(m_search, &QLineEdit::returnPressed, this, &Palette::choose);
        connect(m_table, &RowTable::clicked, this, &Palette::choose);
        resize(560, 420);
        fill();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        return moves && QCoreApplication::sendEvent(m_table, event);
    }

private:
    void fill()
    {
        constexpr qsizetype mostRows = 40;
        const QString query = m_search->text().trimmed();
        QStringList keys;
        QList<QStringList> rows;
        m_choices.clear();
        for (const QPointer<QAction>& action : std::as_const(m_actions)) {
            if (!action || !action->isEnabled() || keys.contains(action->text())
                || !matchesWords(titleOf(action->text()) + '\n' + action->whatsThis(), query))
                continue;
            keys << action->text();
            rows << QStringList{titleOf(action->text()), action->shortcut().toString(QKeySequence::NativeText)};
            m_choices << [action] {
                if (action)
                    action->trigger();
            };
        }
        for (const JobSummary* job : query.isEmpty() ? QList<const JobSummary*>() : newestMatches(query, mostRows)) {
            keys << job->id;
            rows << QStringList{job->name, label(job->status) + " · " + job->project};
            m_choices << [show = m_showJob, id = job->id] { show(id); };
        }
        m_rows->setRows(keys, rows);
        m_table->selectRow(0);
        m_nothing->setVisible(rows.isEmpty());
        m_table->setVisible(!rows.isEmpty());
    }

    QList<const JobSummary*> newestMatches(const QString& query, qsizetype most) const
    {
        QList<const JobSummary*> found;
        for (const std::shared_ptr<const JobSummary>& job : m_jobs.shelf().jobs) {
            if (job && (job->id == query || matchesWords(job->name, query)))
                found << job.get();
        }
        std::ranges::partial_sort(found, found.begin() + std::min(most, found.size()), std::greater(),
                                  &JobSummary::listedAt);
        return found.mid(0, most);
    }

    void choose()
    {
        if (const std::function<void()> choice = m_choices.value(m_table->currentIndex().row())) {
            accept();
            choice();
        }
    }

    QList<QPointer<QAction>> m_actions;
    const JobSet& m_jobs;
    std::function<void(const QString&)> m_showJob;
    QList<std::function<void()>> m_choices;
    QLineEdit* m_search = makeLineEdit(Tr::tr("A command, a page or a job"));
    TextTable* m_rows = new TextTable({{}, {}}, this);
    RowTable* m_table = makeTitleTable(m_rows, Tr::tr("Matches"));
    Placeholder* m_nothing = new Placeholder;
};

} // namespace

QList<QAction*> actionsIn(const QWidget& page)
{
    QList<QAction*> actions;
    for (const QWidget* widget : shownIn(page)) {
        for (QAction* action : widget->actions()) {
            if (!action->text().isEmpty() && !action->menu() && action->isVisible() && !actions.contains(action))
                actions << action;
        }
    }
    return actions;
}

void openPalette(QWidget* window, const QList<QAction*>& actions, const JobSet& jobs,
                 const std::function<void(const QString& id)>& showJob)
{
    (new Palette(window, actions, jobs, showJob))->open();
}

void openKeyList(QWidget* window)
{
    QStringList keys;
    QList<QStringList> rows;
    const auto add = [&](const QString& title, const QKeySequence& key) {
        if (key.isEmpty() || title.isEmpty() || keys.contains(key.toString()))
            return;
        keys << key.toString();
        rows << QStringList{titleOf(title), key.toString(QKeySequence::NativeText)};
    };
    for (const QAction* action : actionsIn(*window))
        add(action->text(), action->shortcut());
    for (const QWidget* widget : shownIn(*window)) {
        if (const auto* button = qobject_cast<const QPushButton*>(widget))
            add(button->accessibleName(), button->shortcut());
        for (const QShortcut* shortcut : widget->findChildren<QShortcut*>(Qt::FindDirectChildrenOnly))
            add(shortcut->whatsThis(), shortcut->key());
    }
    auto* model = new TextTable({{}, {}}, nullptr);
    model->setRows(keys, rows);
    RowTable* table = makeTitleTable(model, Tr::tr("Keys"));
    model->setParent(table);
    table->setMinimumHeight(408);
    openDialog(
        window, Tr::tr("Keyboard shortcuts"),
        column({makeLabel(Tr::tr("For the window, and for the page that it shows."), Type::Body, ColorRole::Muted),
                table}),
        {});
}

} // namespace ty::ui
