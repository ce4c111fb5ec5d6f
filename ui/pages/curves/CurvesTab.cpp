#include "ui/pages/curves/CurvesTab.h"

#include "models/document/FieldErrors.h"
#include "ui/pages/curves/PatternEditor.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

CurvesTab::CurvesTab(JobWatch& watch) : m_watch(watch), m_feed(watch.server())
{
    QPushButton* patterns = makeButton(tr("Patterns…"), ButtonKind::Filter);
    patterns->setToolTip(tr("Draw other numbers from the log"));
    m_board = new CurveBoard(m_feed, panel(row({m_attempts, patterns})));
    m_attempts->setToolTip(tr("An attempt replaces the steps that it repeats. Choose an earlier one to see them."));
    m_attempts->hide();
    addWidget(m_placeholder);
    addWidget(m_board);
    for (QPushButton* button : {patterns, m_addPattern})
        connect(button, &QPushButton::clicked, this, &CurvesTab::editPatterns);
    connect(&m_feed, &CurveFeed::changed, this, &CurvesTab::refresh);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_attempts->clear();
        m_attempts->hide();
        m_feed.follow(m_watch.id().isEmpty() ? QStringList() : QStringList(m_watch.id()));
    });
    connect(&watch, &JobWatch::jobChanged, this, &CurvesTab::offerAttempts);
    connect(m_attempts, &QComboBox::activated, this, [this](int attempt) { m_feed.follow({m_watch.id()}, attempt); });
}

/// An entry's index is the number of its attempt, and the first entry is the whole job.
void CurvesTab::offerAttempts(const Job& job)
{
    if (m_attempts->count() == 0)
        m_attempts->addItem(tr("Latest"));
    while (m_attempts->count() < job.attempts.size())
        m_attempts->addItem(tr("Attempt %1").arg(m_attempts->count()));
    m_attempts->setVisible(job.attempts.size() > 1);
}

void CurvesTab::refresh()
{
    const CurveFeed::Entry entry = m_feed.entries().value(0);
    const QString sources = tr("They come from the files of TensorBoard, W&B and MLflow, from tables of metrics, or "
                               "from lines such as “loss=0.31” in its log.");
    if (!entry.job && entry.problem.isEmpty())
        m_placeholder->setMessage({}, tr("Reading the curves…"));
    else if (!entry.job)
        m_placeholder->setError(m_watch.server().isLive(), tr("The curves could not be read"), entry.problem);
    else
        m_placeholder->setMessage({},
                                  hasEnded(entry.job->status()) ? tr("This job has no curves") : tr("No curves yet"),
                                  entry.curves.warnings.value(0, sources));
    m_addPattern->setVisible(entry.job.has_value());
    const bool showsBoard = m_board->hasCurves() || m_attempts->currentIndex() > 0; // The board has the way back.
    setCurrentWidget(showsBoard ? static_cast<QWidget*>(m_board) : m_placeholder);
}

void CurvesTab::editPatterns()
{
    if (!m_watch.job())
        return;
    auto* editor = new PatternEditor;
    editor->setPatterns(m_watch.job()->spec.curvePatterns);
    QPushButton* save = makeButton(tr("Save"), ButtonKind::Primary);
    QDialog* dialog = openDialog(this, tr("Patterns for the log"), column({editor}), {save});
    editor->editor()->setFocus();
    connect(editor, &PatternEditor::edited, editor, [editor] { editor->setError({}); });
    connect(save, &QPushButton::clicked, dialog, [=, this, id = m_watch.id()] {
        m_watch.server().api().setCurvePatterns(id, editor->patterns()).then(dialog, [=, this](const Result<Job>& job) {
            editor->setError(job ? QString() : messagesOrText(job.error()));
            if (!job)
                return;
            m_feed.reload(id);
            dialog->accept();
        });
    });
}

} // namespace ty::ui
