from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Gives `{{ form }}` and `{{ form.name.as_field_group }}` the site's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
