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
    static const QStringList small{"a",  "an", "are", "can", "do",  "does", "how",  "i",     "in",
                                   "is", "it", "my",  "of",  "the", "to",   "what", "where", "why"};
    static const QRegularExpression ending("(?<=\\w{4})(ing|es|e|s)$");
    QStringList terms;
    for (const QString& word : words.toLower().split(between, Qt::SkipEmptyParts)) {
        if (!small.contains(word))
            terms << QString(word).remove(ending);
    }
    return terms;
}

/// 0 if it lacks one of the terms. A heading counts most.
double relevanceOf(const Manual::Section& section, const QStringList& terms)
{
    double sum = 0;
    for (const QString& term : terms) {
        double score = std::log1p(static_cast<double>(section.text.count(term, Qt::CaseInsensitive)));
        if (section.title.contains(term, Qt::CaseInsensitive))
            score += 6;
        if (section.pageTitle.contains(term, Qt::CaseInsensitive))
            score += 2;
        if (score == 0)
            return 0;
        sum += score;
    }
    return sum;
}

} // namespace

Manual::Manual(const QString& folder)
{
    static const QRegularExpression entry(R"(^(?:## (.+)|- \[(.+?)\]\(([\w-]+\.md)\)))",
                                          QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : entry.globalMatch(pageText(folder + "/README.md"))) {
        const QString page = match.captured(3);
        m_contents << Entry{match.captured(1) + match.captured(2), page};
        if (!page.isEmpty())
            addSections(page, pageText(folder + '/' + page));
    }
}

void Manual::addSections(const QString& page, const QString& text)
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
            m_sections << Section{page + '#' + anchorOf(title), pageTitle, title};
        } else if (!pageTitle.isEmpty()) {
            m_sections.last().text += line + '\n';
        }
    }
}

QList<Manual::Section> Manual::search(const QString& words) const
{
    const QStringList terms = searchTermsIn(words);
    std::multimap<double, Section, std::greater<>> ranked;
    for (const Section& section : m_sections) {
        if (section.title.contains(words.trimmed(), Qt::CaseInsensitive))
            ranked.emplace(100 + relevanceOf(section, terms), section);
        else if (const double relevance = relevanceOf(section, terms); relevance > 0)
            ranked.emplace(relevance, section);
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
        return "troubleshooting.md#the-disk-is-full";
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
