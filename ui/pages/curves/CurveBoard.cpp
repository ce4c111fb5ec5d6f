#include "ui/pages/curves/CurveBoard.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "models/domain/job/JobName.h"
#include "models/results/Comparison.h"
#include "models/results/CurveFormats.h"
#include "ui/pages/common/Saving.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QBuffer>
#include <QCollator>
#include <QDir>
#include <QMenu>
#include <QSaveFile>

namespace ty::ui {
namespace {

constexpr qsizetype mostCharts = 60;

bool passesFilter(const QString& tag, const QString& filter)
{
    const QStringList alternatives = filter.split('|');
    return std::ranges::any_of(alternatives, [&](const QString& words) {
        return (alternatives.size() == 1 || !words.trimmed().isEmpty()) && matchesWords(tag, words);
    });
}

} // namespace

CurveBoard::CurveBoard(const CurveFeed& feed, QWidget* more) : m_feed(feed)
{
    m_smoothing->setRange(0, 99);
    m_smoothing->setFixedWidth(80);
    m_smoothing->setAccessibleName(tr("Smoothing"));
    m_smoothing->setToolTip(tr("Smoothing"));
    m_filter->setMinimumWidth(90);
    m_smoothingText->setFixedWidth(28);
    m_filter->setToolTip(tr("Words that a tag must have. “|” separates alternatives."));
    m_log->setCheckable(true);
    m_grid->setHorizontalSpacing(space::xl);
    m_grid->setVerticalSpacing(space::s);
    m_sheet = panel(padded(column({m_legend, {m_grid, 1}, m_note}), {space::l, space::xs, space::l, space::s}));
    QBoxLayout* controls = row({{m_filter, 4},
                                gap(space::xs),
                                m_smoothingName,
                                m_smoothing,
                                m_smoothingText,
                                m_axis,
                                m_log,
                                m_resetZoom,
                                stretch,
                                makeExportButton()});
    if (more)
        controls->insertWidget(controls->count() - 1, more);
    setLayout(column(
        {padded(column({controls, m_notice}), {space::l, space::s, space::l, 0}), {scrolling(column({m_sheet})), 1}},
        space::xs));
    applyScales();

    connect(&feed, &CurveFeed::changed, this, &CurveBoard::takeChange);
    connect(m_filter, &QLineEdit::textChanged, this, &CurveBoard::arrange);
    connect(m_smoothing, &QSlider::valueChanged, this, &CurveBoard::applyScales);
    connect(m_axis, &ChoiceRow::chosen, this, &CurveBoard::applyScales);
    connect(m_log, &QPushButton::toggled, this, &CurveBoard::applyScales);
    connect(m_resetZoom, &QPushButton::clicked, this, [this] {
        for (CurveChart* chart : std::as_const(m_charts))
            chart->setZoom({});
    });
}

QWidget* CurveBoard::makeExportButton()
{
    auto* menu = new QMenu(this);
    const auto offer = [&](const QString& text, const QString& ending, void (CurveBoard::*save)(const QString&)) {
        menu->addAction(text, this, [=, this] {
            const std::optional<Job> only = m_feed.entries().size() == 1 ? m_feed.entries().first().job : std::nullopt;
            const QString name = only ? fileNameOf(only->spec.name) : tr("comparison");
            choosePath(this, tr("Export the curves"), PathKind::NewFile, QDir::home().filePath(name + ending),
                       [=, this](const QString& path) { (this->*save)(path); });
        });
    };
    offer(tr("Every point as CSV…"), ".csv", &CurveBoard::exportCsv);
    offer(tr("The charts as PNG…"), ".png", &CurveBoard::exportPicture);
    QPushButton* button = makeButton(tr("Export"), ButtonKind::Plain, "download");
    attachMenu(button, menu);
    return button;
}

void CurveBoard::takeChange(qsizetype index)
{
    if (index < 0) {
        m_lines.removeIf([this](const auto& job) {
            return std::ranges::count(m_feed.entries(), job.key(), &CurveFeed::Entry::id) == 0;
        });
        qDeleteAll(std::exchange(m_charts, {}));
        m_arranged.clear();
        m_notice->hide();
        m_warnings.clear();
    } else {
        const CurveFeed::Entry& entry = m_feed.entries()[index];
        const auto before = m_lines.take(entry.id);
        for (const Curve& curve : entry.curves.curves) {
            const LineKey key(curve.run, curve.tag);
            const std::shared_ptr<PlotLine> line = m_lines[entry.id][key] =
                before.contains(key) ? before[key] : std::make_shared<PlotLine>();
            line->setPoints(curve.points, curve.from);
        }
        if (const QString warnings = entry.curves.warnings.mid(0, 2).join('\n');
            !warnings.isEmpty() && !m_warnings.contains(warnings)) {
            m_warnings << warnings;
            m_notice->announce(warnings, ColorRole::Warning);
        }
    }
    regroup();
}

QStringList CurveBoard::labelsOf(const CurveFeed::Entry& entry) const
{
    return runLabelsOf(entry.curves, m_feed.entries().size() > 1 && entry.job ? entry.job->attempts : QList<Attempt>());
}

/// Where jobs lie over each other, each of a job's runs has a chart of its own.
QString CurveBoard::tagOf(const Curve& curve, const QString& runLabel) const
{
    return m_feed.entries().size() == 1 || runLabel.isEmpty() ? curve.tag : runLabel + '/' + curve.tag;
}

void CurveBoard::regroup()
{
    const bool isOneJob = m_feed.entries().size() == 1;
    QStringList names; // The nth has the nth colour.
    bool hasUnnamed = false;
    m_tags.clear();
    for (const CurveFeed::Entry& entry : m_feed.entries()) {
        const QStringList labels = labelsOf(entry);
        names << (isOneJob ? labels : QStringList(m_feed.nameOf(entry)));
        if (isOneJob) {
            names.removeAll(QString());
            names.removeDuplicates();
            QCollator collator(QLocale::English);
            collator.setNumericMode(true);
            std::ranges::sort(names, collator);
        }
        for (qsizetype i = 0; const Curve& curve : entry.curves.curves) {
            const QString& runLabel = labels[i++];
            // A run that shares some of its tags keeps its colour in the others too.
            const qsizetype own = names.indexOf(runLabel.isEmpty() ? curve.run.section('/', -1) : runLabel);
            qsizetype color = own;
            if (!isOneJob)
                color = names.size() - 1;
            else if (own < 0)
                color = names.size();
            hasUnnamed |= isOneJob && own < 0;
            m_tags[tagOf(curve, runLabel)] << CurveChart::Line{isOneJob ? runLabel : names.last(), color,
                                                               m_lines[entry.id][{curve.run, curve.tag}]};
        }
    }
    m_legend->setNames(hasUnnamed && !names.isEmpty() ? names << tr("Other tags") : names);
    // The latest lies on top. Several jobs are in that order already, which does not hang on whose first point came
    // first.
    for (QList<CurveChart::Line>& lines : m_tags) {
        if (isOneJob)
            std::ranges::stable_sort(lines, {}, [](const CurveChart::Line& line) { return line.points->startedAt(); });
    }
    arrange();
}

QStringList CurveBoard::shownTags() const
{
    QStringList first;
    for (const CurveFeed::Entry& entry : m_feed.entries())
        first << (entry.job ? entry.job->spec.firstCurves : QStringList());
    first.removeDuplicates();
    QList<std::pair<qsizetype, std::pair<int, QString>>> ranked;
    for (auto tag = m_tags.keyBegin(); tag != m_tags.keyEnd(); ++tag) {
        if (passesFilter(*tag, m_filter->text()))
            ranked.emplace_back(placeAmong(*tag, first), tagRank(*tag));
    }
    std::ranges::sort(ranked);
    QStringList tags;
    for (const auto& [place, rank] : std::as_const(ranked))
        tags << rank.second;
    return tags;
}

CurveChart* CurveBoard::chartFor(const QString& tag)
{
    if (m_charts.contains(tag))
        return m_charts[tag];
    CurveChart* chart = m_charts[tag] = new CurveChart(tag);
    connect(chart, &CurveChart::zoomChanged, this,
            [this] { m_resetZoom->setVisible(std::ranges::any_of(m_charts, &CurveChart::isZoomed)); });
    connect(chart, &CurveChart::enlargeRequested, this, [this, tag] {
        m_enlarged = m_enlarged == tag ? QString() : tag;
        arrange();
    });
    return chart;
}

void CurveBoard::arrange()
{
    QStringList matching = shownTags();
    if (!matching.contains(m_enlarged))
        m_enlarged.clear();
    else if (!m_enlarged.isEmpty())
        matching = QStringList(m_enlarged);
    const QStringList tags = matching.mid(0, mostCharts);
    m_note->setText(
        tags.isEmpty()
            ? tr("No tag matches the filter.")
            : tr("%L1 more tags are not shown. Use the filter to reach them.").arg(matching.size() - tags.size()));
    m_note->setAlignment(tags.isEmpty() ? Qt::AlignCenter : Qt::AlignLeft);
    m_note->setVisible(tags.size() != matching.size() || tags.isEmpty());
    int needed = 330;
    bool hasRuns = false;
    for (const QFontMetrics metrics(theme::font(Type::Strong)); const QString& tag : tags) {
        needed = std::max(needed, std::min(metrics.horizontalAdvance(tag) + 110, 520));
        hasRuns |= m_tags[tag].size() > 1;
    }
    m_legend->setVisible(hasRuns && m_feed.entries().size() == 1); // Several jobs have their colours in a table.
    for (QWidget* label : {m_smoothingName, m_smoothingText})
        label->setVisible(width() >= 880);
    const int widest = std::max(1, width() / needed);
    const int columns = tags.size() == 4 && widest == 3 ? 2 : std::clamp(static_cast<int>(tags.size()), 1, widest);
    if (tags != m_arranged || columns != m_columns) {
        for (const QString& tag : std::as_const(m_arranged)) {
            if (tags.contains(tag))
                m_grid->removeWidget(m_charts[tag]);
            else
                delete m_charts.take(tag);
        }
        for (int i = 0; i < std::max(columns, m_columns); ++i)
            m_grid->setColumnStretch(i, i < columns ? 1 : 0);
        for (int i = 0; const QString& tag : tags) {
            m_grid->addWidget(chartFor(tag), i / columns, i % columns);
            ++i;
        }
        m_arranged = tags;
        m_columns = columns;
        renewTabOrder(this);
    }
    for (const QString& tag : tags) {
        m_charts[tag]->setEnlarged(tag == m_enlarged);
        m_charts[tag]->setLines(m_tags[tag]);
    }
    applyScales();
}

void CurveBoard::applyScales()
{
    const double weight = m_smoothing->value() / 100.0;
    m_smoothingText->setText(QString::number(weight));
    m_resetZoom->setVisible(std::ranges::any_of(m_charts, &CurveChart::isZoomed));
    for (CurveChart* chart : std::as_const(m_charts)) {
        for (const CurveChart::Line& line : chart->lines())
            line.points->setSmoothing(weight);
        chart->setScales(static_cast<PlotAxis>(m_axis->current()), m_log->isChecked());
    }
}

void CurveBoard::exportCsv(const QString& path)
{
    QList<Curve> curves;
    for (const CurveFeed::Entry& entry : m_feed.entries()) {
        const QStringList labels = labelsOf(entry);
        for (qsizetype i = 0; Curve curve : entry.curves.curves) {
            if (!passesFilter(tagOf(curve, labels[i++]), m_filter->text()))
                continue;
            if (m_feed.entries().size() > 1)
                curve.run = entry.job->spec.name + (curve.run == "." ? "" : '/' + curve.run);
            curves << curve;
        }
    }
    const auto write = [path, curves](const Cancelled&) -> Result<QString> {
        QSaveFile file(path);
        const auto append = [&file](const QByteArray& piece) {
            return file.write(piece) == piece.size() ? Result<>() : Error{};
        };
        if (file.open(QIODevice::WriteOnly) && CurveWriter({curves}, CurveFormat::Csv).writeAll(append)
            && file.commit())
            return tr("The curves are saved as %1.").arg(path);
        return writeError(file);
    };
    inBackground(write).then(this, [this](const Result<QString>& outcome) { m_notice->report(outcome); });
}

void CurveBoard::exportPicture(const QString& path)
{
    Legend legend(INT_MAX);
    legend.setNames(m_legend->names());
    const int top = m_legend->names().isEmpty() ? 0 : space::m + legend.heightForWidth(m_grid->geometry().width());
    legend.resize(m_grid->geometry().width(), top);
    const QRect charts =
        m_grid->geometry().marginsAdded({space::l, m_legend->isHidden() ? space::xs : space::s, space::l, space::s});
    QImage image((charts.size() + QSize(0, top)) * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    image.fill(theme::color(ColorRole::Surface));
    if (top > 0)
        legend.render(&image, {space::l, space::m}, {}, DrawChildren);
    m_sheet->render(&image, {0, top}, charts, DrawChildren);
    const auto encode = [image] {
        QBuffer bytes;
        image.save(&bytes, "PNG");
        return QByteArray(bytes.data());
    };
    saveInBackground(this, path, encode, tr("The charts are saved as %1."), std::bind_front(&Banner::report, m_notice));
}

} // namespace ty::ui
