#include "ui/pages/wizard/SweepEditor.h"

namespace ty::ui {
namespace {

QString sweptText(const Parameter& swept)
{
    return swept.values.join(swept.values.filter(",").isEmpty() ? ", " : "; ");
}

/// The widest separator that the text has, so that `0,1; 0,01` and `0,1, 0,01` are two values.
QStringList sweptValues(QString text)
{
    text = text.trimmed();
    if (text.endsWith(','))
        text += ' ';
    if (text.startsWith('[') && text.endsWith(']') && text.count('[') == 1)
        text = text.sliced(1).chopped(1);
    QString separator = " ";
    if (text.contains(';'))
        separator = ";";
    else if (text.contains(", "))
        separator = ", ";
    else if (text.contains(','))
        separator = ",";
    QStringList values = text.split(separator);
    for (QString& value : values)
        value = value.trimmed();
    values.removeAll(QString());
    return values;
}

} // namespace

void SweepEditor::setSweep(const QList<Parameter>& sweep)
{
    m_loaded = sweep;
    QList<Pair> rows;
    for (const Parameter& swept : sweep)
        rows.emplace_back(swept.name, sweptText(swept));
    setPairs(rows);
}

void SweepEditor::offerFrom(const JobSpec& spec, const TemplateForm* form)
{
    QList<Pair> offers;
    for (const Parameter& parameter : spec.parameters) {
        const DeclaredParameter* declared = form ? form->parameter(parameter.name) : nullptr;
        if (!parameter.name.isEmpty() && !spec.isSensitive(parameter.name) && !parameter.values.value(0).contains('{')
            && (!declared || declared->editable))
            offers.emplace_back(parameter.name,
                                parameter.values.size() == 1 ? parameter.values.first() + ", " : QString());
    }
    setOffers(offers);
}

QList<Parameter> SweepEditor::sweep() const
{
    QList<Parameter> sweep;
    for (const auto& [name, text] : pairs()) {
        const auto before = std::ranges::find(m_loaded, name, &Parameter::name);
        sweep << (before != m_loaded.end() && sweptText(*before) == text ? *before
                                                                         : Parameter{name, sweptValues(text), true});
    }
    return sweep;
}

} // namespace ty::ui
