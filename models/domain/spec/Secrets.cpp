#include "models/domain/spec/Secrets.h"

#include "models/core/Text.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace ty {
namespace {

/// Joins the words of a command or the values of a list, since an option and its secret may be two words.
constexpr QChar wordBreak(0x1f);

struct SecretSpan {
    QString label; ///< What marks it as a secret, such as its option. An edited text is matched by this.
    qsizetype start = 0;
    qsizetype length = 0;
};

/// `hfToken`, `hf-token` and `hf.token` are all `HF_TOKEN`.
QString asVariableName(QString name)
{
    static const QRegularExpression wordBoundary(R"([-.]|(?<=[a-z])(?=[A-Z]))");
    return name.replace(wordBoundary, "_").toUpper();
}

bool isSecretByName(const QString& name, const QString& value)
{
    static const QRegularExpression harmless(R"(^((~|\.\.?)?/|[<[{$]|(true|false|yes|no|off|none|null|auto)\z))",
                                             QRegularExpression::CaseInsensitiveOption);
    // Far more often a column or an entry of a dictionary, as `label_key` is.
    static const QRegularExpression anyKey(R"((?<!API|ACCESS|PRIVATE|SECRET|WANDB|OPENAI)(^|_)(KEY|SIG|SIGNATURE)\z)");
    static const QRegularExpression base64(R"(^/(?=.*\+|(.*[A-Z]){4})[A-Za-z\d+/=]{12,}\z)");
    static const QRegularExpression random(R"(^(?=.*\d.*\d.*\d)(?=.*[A-Za-z])[\w+/=.-]{16,}\z)");
    if (value.size() < shortestSecret || !namesSecret(name))
        return false;
    if (value == secretMask)
        return true;
    if (value.contains(harmless) && !value.contains(base64))
        return false;
    return !asVariableName(name).contains(anyKey) || value.contains(random);
}

/// Each has the label in its first group, and the secret in its last.
const QList<QRegularExpression>& secretShapes()
{
    static const QList<QRegularExpression> shapes = [] {
        QList<QRegularExpression> list;
        for (const auto& [label, secret] : std::initializer_list<std::pair<const char*, const char*>>{
                 {R"(\b(?:hf|gh[pousr])_)", "[A-Za-z0-9]{30,}"},
                 {R"(\b(?:github_pat|wandb_v\d)_)", R"(\w{40,})"},
                 {R"(\b(?:glpat-|xox[abp]-|AIza|pypi-Ag))", R"([\w-]{20,})"},
                 {R"(\bsk-)", R"((?=[\w-]*[A-Z])(?=[\w-]*\d)[\w-]{32,})"},
                 {R"(\bA[KS]IA)", R"([A-Z0-9]{16}\b)"},
                 {R"(\bwandb[ \x1f]login[ \x1f])", "[0-9a-f]{40}"},
                 {R"(\bcurl\b[^\n;|]*?[ \x1f](?:-u|--user)[ \x1f]+["']?[^\s\x1f:"']+:)", R"([^\s\x1f"'$]{4,})"},
                 {R"(\bBearer )", R"((?=\S*[\d_])[\w.~+/=-]{8,}|[\w.~+/=-]{16,})"},
                 {R"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)", R"([\w/-]{16,})"},
                 {R"(://[^/:@\s]*:)", R"([^/@\s$]{4,}(?=@))"},
                 {"PRIVATE KEY-----", R"([\s\S]+?(?=-----END))"}})
            list << QRegularExpression(QString(R"((%1)(\*{8}|%2))").arg(label, secret));
        return list;
    }();
    return shapes;
}

QList<SecretSpan> spansIn(const QString& name, const QString& value)
{
    static const QRegularExpression named(
        R"((?<![\w.-])(?|--([\w.-]+)[ \x1f]+(?!-)|-{0,2}([A-Za-z][\w.-]*)(?:=|": ?(?="))))"
        R"re((?=(?|"([^"$`]*)"|'([^']*)'|([^\s\x1f"'$`;&|<>()]+))))re");
    if (isSecretByName(name, value))
        return {{name, 0, value.size()}};
    QList<SecretSpan> spans;
    const auto add = [&spans](const QRegularExpressionMatch& match) {
        const auto overlaps = [&match](const SecretSpan& other) {
            return other.start < match.capturedEnd(2) && match.capturedStart(2) < other.start + other.length;
        };
        if (std::ranges::none_of(spans, overlaps))
            spans << SecretSpan{match.captured(1), match.capturedStart(2), match.capturedLength(2)};
    };
    for (const QRegularExpressionMatch& match : named.globalMatch(value)) {
        if (isSecretByName(match.captured(1), match.captured(2)))
            add(match);
    }
    for (const QRegularExpression& shape : secretShapes()) {
        for (const QRegularExpressionMatch& match : shape.globalMatch(value))
            add(match);
    }
    std::ranges::sort(spans, {}, &SecretSpan::start);
    return spans;
}

/// The second mask with one label stands for the second secret with that label.
QString unmaskedValue(const QString& name, QString value, const QString& original)
{
    QList<SecretSpan> unused = spansIn(name, original);
    qsizetype shift = 0;
    for (const SecretSpan& span : spansIn(name, value)) {
        const auto same = std::ranges::find(unused, span.label, &SecretSpan::label);
        if (same == unused.end())
            continue;
        if (value.sliced(span.start + shift, span.length) == secretMask) {
            value.replace(span.start + shift, span.length, original.sliced(same->start, same->length));
            shift += same->length - span.length;
        }
        unused.erase(same);
    }
    return value;
}

using TextChange = std::function<QString(const QString& field, const QString& name, const QString& text)>;

/// Applies `change` to each text of the spec in which a secret may stand.
JobSpec withTextsChanged(JobSpec spec, const TextChange& change)
{
    const auto changeWords = [&change](const QString& field, const QString& name, QStringList& words) {
        const QString joined = words.join(wordBreak);
        if (const QString changed = change(field, words.size() == 1 ? name : QString(), joined); changed != joined)
            words = changed.split(wordBreak);
    };
    for (Variable& variable : spec.env)
        variable.value = change("env." + variable.name, variable.name, variable.value);
    for (Parameter& parameter : spec.parameters) {
        if (!spec.isSensitive(parameter.name))
            changeWords("parameters." + parameter.name, parameter.name, parameter.values);
    }
    if (spec.command.arguments.isEmpty())
        spec.command.script = change("command", {}, spec.command.script);
    else
        changeWords("command", {}, spec.command.arguments);
    // By its address, so that a signature is never put into a URL that leads elsewhere.
    for (qsizetype i = 0; i < spec.dataSources().size(); ++i) {
        if (DataSource& source = (*spec.data)[i]; source.kind == DataKind::Http)
            source.url = change("data." + source.url.section('?', 0, 0), {}, source.url);
    }
    if (spec.slurm)
        spec.slurm->setup = change("slurm.setup", {}, spec.slurm->setup);
    return spec;
}

} // namespace

bool namesSecret(const QString& name)
{
    static const QRegularExpression lastWord(
        R"((^|_)((API|ACCESS|AUTH)?TOKEN|SECRET|(PG)?PASS(WORD|WD|PHRASE)|(DB|SMTP)_PASS|\w+_PWD|PAT|(API|ACCESS|PRIVATE)?KEY)"
        R"(|ACCESS_KEY_ID|SECRET_KEY_BASE|SIG(NATURE)?|CREDENTIALS?|AUTH(ORIZATION)?|WEBHOOK(_URL)?|DSN|CONNECTION_STRING)(_\d+)?\z)");
    static const QRegularExpression ofVocabulary(
        R"((^|_)(PAD|[BES]OS|EO[DT]|UNK|SEP|CLS|MASK|START|END|STOP|SPECIAL|PLACEHOLDER|INITIALIZER|CLASS|INSTANCE)"
        R"(|MODIFIER|TRIGGER|IMAGE|BLANK|DELIMITER|MAX|MIN|NUM|NEXT|PER)_TOKEN\z)");
    const QString variable = asVariableName(name);
    return variable.contains(lastWord) && !variable.contains(ofVocabulary);
}

QStringList secretsIn(const QString& name, const QString& value)
{
    return textsOf(spansIn(name, value),
                   [&value](const SecretSpan& span) { return value.sliced(span.start, span.length); });
}

QString maskedValue(const QString& name, const QString& value)
{
    QString result = value;
    const QList<SecretSpan> spans = spansIn(name, value);
    for (auto span = spans.rbegin(); span != spans.rend(); ++span)
        result.replace(span->start, span->length, secretMask);
    return result;
}

QJsonValue maskedJson(const QString& name, const QJsonValue& value)
{
    if (value.isString())
        return maskedValue(name, value.toString());
    if (value.isArray()) {
        QJsonArray items;
        for (const auto& item : value.toArray())
            items << maskedJson(name, item);
        return items;
    }
    if (!value.isObject())
        return value;
    QJsonObject members = value.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        *member = maskedJson(member.key(), *member);
    return members;
}

QString maskedAddress(const QString& url)
{
    const QUrl address(url);
    if (url.contains(secretMask) || (address.path().size() <= 1 && !address.hasQuery()))
        return url;
    const QByteArray digits = QCryptographicHash::hash(url.toUtf8(), QCryptographicHash::Sha256).first(2).toHex();
    return address.toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment) + '/' + secretMask + digits;
}

QStringList secretsIn(const JobSpec& spec)
{
    QStringList secrets;
    withTextsChanged(spec, [&secrets](const QString&, const QString& name, const QString& text) {
        secrets << secretsIn(name, text);
        return text;
    });
    return secrets;
}

JobSpec masked(JobSpec spec)
{
    spec = withTextsChanged(
        spec, [](const QString&, const QString& name, const QString& text) { return maskedValue(name, text); });
    for (Parameter& parameter : spec.parameters) {
        if (spec.isSensitive(parameter.name))
            parameter.values.fill(secretMask);
    }
    for (qsizetype i = 0; i < spec.receivers().size(); ++i)
        (*spec.webhooks)[i].url = maskedAddress(spec.receivers()[i].url);
    if (spec.shell)
        spec.shell->variables.clear();
    return spec;
}

JobSpec unmasked(JobSpec spec, const JobSpec& original)
{
    QHash<QString, QString> originals;
    withTextsChanged(original, [&originals](const QString& field, const QString&, const QString& text) {
        originals.insert(field, text);
        return text;
    });
    spec = withTextsChanged(spec, [&originals](const QString& field, const QString& name, const QString& text) {
        return text.contains(secretMask) ? unmaskedValue(name, text, originals.value(field)) : text;
    });
    for (qsizetype i = 0; i < spec.receivers().size(); ++i) {
        for (const Webhook& known : original.receivers()) {
            if (maskedAddress(known.url) == spec.receivers()[i].url)
                (*spec.webhooks)[i].url = known.url;
        }
    }
    return spec;
}

QList<FieldError> checkUnmasked(const JobSpec& spec)
{
    QList<FieldError> errors;
    withTextsChanged(spec, [&errors](const QString& field, const QString& name, const QString& text) {
        if (text.contains(secretMask) && secretsIn(name, text).contains(secretMask))
            errors << FieldError{field,
                                 Tr::tr("The secret here is hidden. Enter it again in place of “%1”.").arg(secretMask)};
        return text;
    });
    for (int i = 0; const Webhook& webhook : spec.receivers()) {
        if (webhook.url.contains(secretMask))
            errors << FieldError{QString("webhooks[%1].url").arg(i), Tr::tr("This address is hidden. Enter it again.")};
        ++i;
    }
    return errors;
}

} // namespace ty
