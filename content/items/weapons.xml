<?xml version="1.0" encoding="UTF-8"?>
<items>
  <item id="weapon" abstract="true" kind="weapon" price="20" tags="held"/>

  <item id="boathook" extends="weapon" name="Boathook" ability="jab">
    <description>Made for pulling things closer. Works the other way too.</description>
  </item>

  <item id="lamplighter" extends="weapon" name="Lamplighter's pole" ability="flare" colour="#ff9d5c">
    <description>Still warm, after all these years under water.</description>
    <price op="mul">3.5</price>
    <tags op="add">light</tags>
  </item>

  <item id="icicle" extends="weapon" name="Cellar icicle" ability="chill" colour="#9fdcff">
    <description>It drips, but never gets any shorter.</description>
    <price op="add">25</price>
  </item>
</items>
