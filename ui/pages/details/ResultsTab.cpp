#include "ui/pages/details/ResultsTab.h"

#include "models/presentation/ResultDetails.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/DiffView.h"
#include "ui/widgets/Layout.h"

#include <QHeaderView>

namespace ty::ui {
namespace {

RowTable* makeResultTable(TextTable* rows, const QString& name)
{
    auto* table = new RowTable(rows, name, [](const QModelIndex& index) {
        return CellLook{index.column() == 0 ? ColorRole::Text : ColorRole::Muted};
    });
    table->verticalHeader()->setDefaultSectionSize(28);
    return table;
}

} // namespace

ResultsTab::ResultsTab(JobWatch& watch) : m_watch(watch), m_refresher(2s, [this](QObject* owner) { fetch(owner); })
{
    RowTable* metrics = makeResultTable(m_metrics, tr("Final values"));
    metrics->setColumnWidths(0, {{1, 96}, {2, 96}});
    RowTable* values = makeResultTable(m_values, tr("Parameters and environment"));
    values->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_filter->setAccessibleName(tr("Filter the results"));
    m_filter->setMaximumWidth(220);

    addWidget(m_placeholder);
    addWidget(panel(column({padded(row({{m_filter, 1}, stretch, m_diff, m_kind}), {space::l, space::m, space::l, 0}),
                            {row({{metrics, 1}, {values, 1}}, space::l), 1}},
                           0)));

    connect(m_filter, &QLineEdit::textChanged, this, &ResultsTab::showResults);
    connect(m_kind, &ChoiceRow::chosen, this, [this](int index) {
        m_showsProvenance = index == 1;
        showResults();
    });
    connect(m_diff, &QPushButton::clicked, this, [this] {
        openDialog(this, tr("Uncommitted changes"), column({new DiffView(m_results.provenance.diff)}), {}, 700);
    });
    connect(&watch, &JobWatch::jobChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::metricsChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_results = {};
        showResults();
        m_placeholder->setMessage({}, tr("Loading…"));
        m_refresher.restart();
    });
}

void ResultsTab::fetch(QObject* owner)
{
    if (!m_watch.job()) {
        m_refresher.finished();
        return;
    }
    m_watch.server().api().results(m_watch.id()).then(owner, [this](const Result<JobResults>& results) {
        m_refresher.finished();
        if (!results) {
            m_placeholder->setError(m_watch.server().isLive(), tr("The results could not be read"),
                                    results.error().message);
            return;
        }
        m_placeholder->setMessage("chart", tr("No results"),
                                  tr("The metrics and parameters that the script prints or logs show here."));
        m_results = *results;
        showResults();
    });
}

void ResultsTab::showResults()
{
    QList<QStringList> parameters;
    for (const NamedText& parameter : std::as_const(m_results.parameters))
        parameters << QStringList{parameter.name, parameter.value.simplified()};
    QList<QStringList> provenance;
    for (const Detail& detail : provenanceDetails(m_results.provenance))
        provenance << QStringList{detail.label, detail.value};
    for (const NamedText& package : std::as_const(m_results.provenance.packages))
        provenance << QStringList{package.name, package.value};

    const auto fill = [filter = m_filter->text().trimmed()](TextTable& table, QList<QStringList> rows) {
        rows.removeIf([&filter](const QStringList& row) { return !row.first().contains(filter, Qt::CaseInsensitive); });
        fillRows(table, rows, [](const QStringList& row) { return row.first(); }, std::identity());
    };
    fill(*m_metrics, metricRows(m_results.metrics));
    fill(*m_values, m_showsProvenance ? provenance : parameters);
    m_diff->setVisible(!m_results.provenance.diff.isEmpty());
    setCurrentIndex(m_results.metrics.isEmpty() && parameters.isEmpty() && provenance.isEmpty() ? 0 : 1);
}

} // namespace ty::ui
