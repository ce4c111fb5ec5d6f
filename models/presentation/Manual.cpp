#include "models/presentation/Manual.h"

#include <QFile>
#include <QRegularExpression>

#include <cmath>
#include <map>

namespace ty {
namespace {

QString pageText(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// Without the small words of a question, and without the endings that a word's other forms lack.
QStringList searchTermsIn(const QString& words)
{
    static const QRegularExpression between(R"([^\w.-]+)");
    static const QStringList small{"a",  "an", "are", "can", "do", "does", "how",  "i",     "in", "is",
                                   "it", "my", "of",  "the", "to", "what", "when", "where", "why"};
    static const QRegularExpression ending("(?<=\\w{4})(ing|ed|es|e|s|y)$");
    QStringList terms;
    for (const QString& word : words.toLower().split(between, Qt::SkipEmptyParts)) {
        if (!small.contains(word))
            terms << QString(word).remove(ending);
    }
    return terms;
}

/// A term counts most in a heading, and less in a long text.
double weightIn(const Manual::Section& section, const QRegularExpression& term)
{
    const auto count = static_cast<double>(section.text.count(term));
    const double length = static_cast<double>(section.text.size()) / 1500;
    double weight = 2 * count / (count + 0.5 + length);
    if (section.title.contains(term))
        weight += 2;
    else if (section.pageTitle.contains(term))
        weight += 0.5;
    return weight;
}

} // namespace

Manual::Manual(const QString& folder)
{
    static const QRegularExpression entry(R"(^(?:## (.+)|- \[(.+?)\]\(([\w-]+\.md)\)))",
                                          QRegularExpression::MultilineOption);
    QString part;
    for (const QRegularExpressionMatch& match : entry.globalMatch(pageText(folder + "/README.md"))) {
        const QString page = match.captured(3);
        m_contents << Entry{match.captured(1) + match.captured(2), page};
        if (!page.isEmpty())
            addSections(page, pageText(folder + '/' + page), part == "For contributors");
        else
            part = match.captured(1);
    }
}

void Manual::addSections(const QString& page, const QString& text, bool isForContributors)
{
    QString pageTitle;
    bool isInCode = false;
    for (const QString& line : text.split('\n')) {
        if (line.startsWith("```"))
            isInCode = !isInCode;
        if (line.startsWith('#') && !isInCode) {
            const QString title = line.section(' ', 1).remove('`');
            if (pageTitle.isEmpty())
                pageTitle = title;
            m_sections << Section{page + '#' + anchorOf(title), pageTitle, title, {}, isForContributors};
        } else if (!pageTitle.isEmpty()) {
            m_sections.last().text += line + '\n';
        }
    }
}

QList<Manual::Section> Manual::search(const QString& words) const
{
    QList<double> scores(m_sections.size());
    QList<int> matches(m_sections.size());
    for (const QString& word : searchTermsIn(words)) {
        const QRegularExpression term("(?<![a-z])" + QRegularExpression::escape(word),
                                      QRegularExpression::CaseInsensitiveOption);
        QList<double> weights;
        for (const Section& section : m_sections)
            weights << weightIn(section, term);
        const auto having = static_cast<double>(weights.size() - weights.count(0.0));
        const double rarity = std::log1p(static_cast<double>(weights.size()) / std::max(1.0, having));
        for (qsizetype i = 0; i < weights.size(); ++i) {
            scores[i] += rarity * weights[i];
            matches[i] += weights[i] > 0 ? 1 : 0;
        }
    }
    std::multimap<double, Section, std::greater<>> ranked;
    for (qsizetype i = 0; i < m_sections.size(); ++i) {
        const Section& section = m_sections[i];
        double score = scores[i] * matches[i];
        if (section.title.contains(words.trimmed(), Qt::CaseInsensitive))
            score *= 3;
        else if (section.text.contains(words.trimmed(), Qt::CaseInsensitive))
            score *= 2;
        if (section.isForContributors)
            score /= 4;
        if (score > 0)
            ranked.emplace(score, section);
    }
    QList<Section> found;
    for (const auto& [relevance, section] : ranked)
        found << section;
    return found;
}

QString Manual::anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

QString Manual::placeFor(ReasonCode code)
{
    using enum ReasonCode;
    switch (code) {
    case WaitingForResources:
    case WaitingInQueue:
    case NeverFits:
    case QueuePaused:
    case Quota:
    case GpuWithdrawn:
    case Held:
        return "troubleshooting.md#my-job-waits";
    case MissingModule:
    case MissingCommand:
        return "troubleshooting.md#the-wrong-python-or-a-missing-module";
    case MissingFile:
        return "troubleshooting.md#a-file-is-not-found";
    case OutOfMemory:
    case CudaOutOfMemory:
        return "troubleshooting.md#out-of-memory";
    case DiskFull:
        return "troubleshooting.md#free-disk-space";
    case BuildFailed:
        return "environments.md#building";
    case PullFailed:
        return "environments.md#containers";
    case DataFailed:
    case ExportFailed:
        return "data.md";
    case TimeLimit:
    case CostLimit:
        return "life-cycle.md#stop-and-limits";
    case ExitCode:
    case Signal:
    case PythonException:
    case StartFailed:
    case RunnerLost:
    case Rebooted:
    case NodeFailed:
    case Evicted:
        return "troubleshooting.md#my-job-has-failed";
    default:
        return {};
    }
}

} // namespace ty
